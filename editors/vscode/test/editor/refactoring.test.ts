/** Refactoring the live example in a real VS Code. Each step starts where the last one ended. */

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { CHECKOUT, eventually, SERVER, type Steps, Workbench } from "./workbench";

const ORIGINAL = readFileSync(path.join(CHECKOUT, "examples/live/shop/main.crn"), "utf8");
const PENDING = "Plan: +1 ~1";

function saved(bench: Workbench, name: string): string | undefined {
  const file = path.join(bench.project, name);
  return existsSync(file) ? readFileSync(file, "utf8") : undefined;
}

const steps: Steps = {
  async "a refusal says why"(bench) {
    await bench.load("shop/main.crn");
    await bench.status(PENDING).waitFor();
    await bench.select("'Web servers'");
    await bench.refactor("Extract the value", "vpc");
    const dialog = bench.page.getByRole("dialog");
    await dialog.getByText("The name `vpc` is already in use here.").waitFor();
    await dialog.getByRole("button", { name: "OK" }).click();
  },

  async "two resources move into a module of the name that is asked for"(bench) {
    await bench.select("let vpc");
    await bench.press("Home", ...Array<string>(12).fill("Shift+ArrowDown"));
    await bench.refactor("Extract a module", "network");
    await eventually(() => saved(bench, "shop/main.crn")?.includes("network.vpc_id"), true);
    await eventually(() => saved(bench, "shop/modules/network/main.crn")?.includes("awscc.ec2.Subnet"), true);
    await bench.errors(0);
  },

  async "the preview has moves, and nothing else that is new"(bench) {
    await bench.status(PENDING).click();
    await eventually(() => bench.preview.locator(".card", { hasText: "-> move" }).count(), 2);
    assert.equal(await bench.preview.locator(".card").count(), 4);
  },

  async "one undo takes it all back"(bench) {
    await eventually(() => bench.page.locator(".tab.dirty").count(), 0);
    await bench.select("use {");
    await bench.press("Control+z");
    await eventually(() => saved(bench, "shop/modules/network/main.crn"), undefined);
    await bench.pick(">File: Save All Files");
    await eventually(() => saved(bench, "shop/main.crn"), ORIGINAL);
    await eventually(() => bench.preview.locator(".card").count(), 2);
    await bench.errors(0);
  },
};

test("refactoring", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  await bench.start({ settings: { "carina.server.path": SERVER } });
  await bench.follow(steps);
});
