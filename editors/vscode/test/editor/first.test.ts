/** A newcomer's first minutes in a real VS Code: the walkthrough and the example. */

import { test } from "node:test";

import { eventually, SERVER, type Steps, Workbench } from "./workbench";

const loadedPictures = (pictures: Element[]) => pictures.filter((it) => (it as HTMLImageElement).naturalWidth).length;

const steps: Steps = {
  async "the walkthrough opens the example, which has a plan"(bench) {
    await bench.load("office/main.crn");
    await bench.pick(">Welcome: Open Walkthrough...");
    await bench.pick("Carina", "Get started with Carina");
    await eventually(() => bench.page.locator(".getting-started-media img").evaluateAll(loadedPictures), 1);
    await bench.page.locator(".getting-started-step .monaco-button", { hasText: "Open the Example" }).click();
    await bench.status("Plan: +1 ~1").waitFor();
    await bench.errors(0);
  },

  async "a module can be extracted there, though it is outside the workspace"(bench) {
    await bench.select("let logs");
    await bench.refactor("Extract a module", "logging");
    await bench.lens(/^Plan: .*1 to move/).waitFor();
  },
};

test("the first minutes", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start({ settings: { "carina.server.path": SERVER } });
  await bench.follow(steps);
});
