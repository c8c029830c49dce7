/** Edits by hand that would destroy a resource, in a real VS Code. Each step starts where the last one ended. */

import { test } from "node:test";

import { SERVER, type Steps, Workbench } from "./workbench";

const RENAMED = "let web_logs = awscc.logs.LogGroup { log_group_name = '/shop/web'  retention_in_days = 30 }";
const ROW = { provider: "awscc", resource_type: "logs.LogGroup", identity: "logs", identifier: "/shop/web" };
const attributes = { log_group_name: "/shop/web", retention_in_days: 30 };
const STATE = { version: 10, serial: 1, lineage: "a", carina_version: "0.4.0", resources: [{ ...ROW, attributes }] };
const REMOVED = /removed\s*\{/;

const line = (bench: Workbench, text: RegExp) => bench.editor.locator(".view-line", { hasText: text });
const card = (bench: Workbench, verb: string) => bench.preview.locator(".card", { hasText: verb });

const steps: Steps = {
  async "a lens keeps a resource that was deleted"(bench) {
    await bench.load("logs/main.crn");
    await bench.page.locator(".codelens-decoration a", { hasText: "Keep logs: add a removed block" }).click();
    await line(bench, REMOVED).waitFor();
    await bench.lens(/1 to forget/).click();
    await card(bench, "It leaves the state, and stays in the cloud.").waitFor();
  },

  async "so does its card in the preview"(bench) {
    await line(bench, REMOVED).click();
    await bench.press("Control+z");
    await line(bench, REMOVED).waitFor({ state: "detached" });
    await bench.preview.getByRole("button", { name: "Keep it in the cloud" }).click();
    await line(bench, REMOVED).waitFor();
    await card(bench, "It leaves the state, and stays in the cloud.").waitFor();
  },

  async "under a new name it is a probable move, with a quick fix"(bench) {
    await line(bench, REMOVED).click();
    await bench.press("Control+a");
    await bench.page.keyboard.insertText(RENAMED);
    await bench.editor.locator(".squiggly-warning").waitFor();
    await bench.select("web_logs");
    const fix = bench.page.locator(".action-widget .monaco-list-row.focused", { hasText: "moved" });
    await bench.provoke(fix, () => bench.press("Control+."));
    await bench.press("Enter");
    await card(bench, "It was called logs.").waitFor();
    await bench.editor.locator(".squiggly-warning").waitFor({ state: "detached" });
  },
};

test("moves by hand", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start({ settings: { "carina.server.path": SERVER } });
  bench.write("live/logs/carina.state.json", JSON.stringify(STATE));
  bench.write("live/logs/main.crn", "# Nothing is left.\n");
  await bench.follow(steps);
});
