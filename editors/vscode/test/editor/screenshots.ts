/** Takes the pictures in docs/images. */

import path from "node:path";

import { CHECKOUT, Workbench } from "./workbench";

const THEMES = { dark: ["Dark Modern", "vs-dark"], light: ["Light Modern", "vs"] } as const;

async function photograph(bench: Workbench): Promise<void> {
  const settings = {
    "carina.server.path": path.join(CHECKOUT, ".venv/bin/carina-ls"),
    "workbench.activityBar.location": "hidden",
    "breadcrumbs.enabled": false,
    "editor.occurrencesHighlight": "off",
    "editor.scrollBeyondLastLine": false,
    "editor.fontSize": 13,
  };
  await bench.start({ settings, scale: 1.5 });
  await bench.load("shop/main.crn");
  await bench.lens("Plan:").click();
  await bench.pick(">View: Close Primary Side Bar");
  await bench.replace("10.0.0.0/16", "10.0.0.0/18");
  for (const [theme, [name, kind]] of Object.entries(THEMES)) {
    const take = async (picture: string) => {
      await bench.page.mouse.move(0, 0);
      const file = path.join(CHECKOUT, "docs/images", `${picture}-${theme}.png`);
      await bench.page.screenshot({ path: file, animations: "disabled" });
    };
    await bench.setTheme(name, kind);
    await bench.preview.locator(`body.vscode-${theme} .losses`).waitFor();
    await bench.preview.getByRole("button", { name: "Resources" }).click();
    await bench.select("10.0.0.0/18");
    await bench.lens(/^replace:/).waitFor();
    await take("preview");
    await bench.preview.getByRole("button", { name: "Execution order" }).click();
    await bench.hover("office.addresses", "Ipv4Cidr");
    await take("hover");
  }
}

const bench = new Workbench();
void photograph(bench).finally(() => bench.stop());
