/** Takes the pictures in docs/images. */

import path from "node:path";

import { CHECKOUT, SERVER, Workbench } from "./workbench";

const THEMES = { dark: ["Dark Modern", "vs-dark"], light: ["Light Modern", "vs"] } as const;
const SETTINGS = {
  "carina.server.path": SERVER,
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
  "editor.occurrencesHighlight": "off",
  "editor.scrollBeyondLastLine": false,
  "editor.fontSize": 13,
};

/** Takes a picture in each theme, once `pose` has arranged it. */
async function take(bench: Workbench, picture: string, pose: () => Promise<void>): Promise<void> {
  await bench.pick(">View: Close Primary Side Bar");
  for (const [theme, [name, kind]] of Object.entries(THEMES)) {
    await bench.setTheme(name, kind);
    await bench.preview.locator(`body.vscode-${theme} .totals`).first().waitFor();
    await pose();
    await bench.page.mouse.move(0, 0);
    const file = path.join(CHECKOUT, "docs/images", `${picture}-${theme}.png`);
    await bench.page.screenshot({ path: file, animations: "disabled" });
  }
}

async function preview(bench: Workbench): Promise<void> {
  await bench.start({ example: "environments", settings: SETTINGS });
  await bench.load("orders/main.crn");
  await bench.lens("Plan:").click();
  await bench.replace("orders-live", "orders-prod");
  await take(bench, "preview", async () => {
    await bench.select("orders-prod");
    await bench.lens(/^replace in prod; no change in dev$/).waitFor();
  });
}

async function hover(bench: Workbench): Promise<void> {
  await bench.start({ settings: SETTINGS });
  await bench.load("shop/main.crn");
  await bench.lens("Plan:").click();
  await bench.replace("10.0.0.0/16", "10.0.0.0/18");
  await bench.preview.getByRole("button", { name: "Execution order" }).click();
  await take(bench, "hover", () => bench.hover("office.addresses", "Ipv4Cidr"));
}

async function refactoring(bench: Workbench): Promise<void> {
  await bench.start({ settings: SETTINGS });
  await bench.load("shop/main.crn");
  await bench.lens("Plan:").click();
  await bench.select("let vpc");
  await bench.press("Home", ...Array<string>(12).fill("Shift+ArrowDown"));
  await bench.refactor("Extract a module", "network");
  await bench.preview.locator(".card", { hasText: "-> move" }).first().waitFor();
  await take(bench, "refactoring", () => bench.select("network_module {}"));
}

async function main(): Promise<void> {
  for (const scene of [preview, hover, refactoring]) {
    const bench = new Workbench();
    await scene(bench).finally(() => bench.stop());
  }
}

void main();
