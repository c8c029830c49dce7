/** The two packages in a real VS Code, each on a machine as its users have it. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { CHECKOUT, program, type Steps, Workbench } from "./workbench";

const STORAGE = "data/User/globalStorage/carina-ls.carina-ls";
/** Nothing listens here. */
const DEAD_END = "http://127.0.0.1:1";
/** What code-server's own start script calls. */
const SHELL_TOOLS = ["sh", "bash", "node", "dirname", "readlink", "uname"];

const INSTALL_PLUGIN = `
import pathlib, sys
from tests.plugins.components import block, component, install, things
directory = pathlib.Path(sys.argv[1])
install(directory, component(things("name")))
(directory / "thing.crn").write_text(block() + "demo.net.Thing { nane = 'a' }")
`;

/** A language server that is not ours, and does nothing. */
const OTHER_SERVER = `#!${process.execPath}
const lsp = require(${JSON.stringify(require.resolve("vscode-languageserver-protocol/node"))});
const connection = lsp.createProtocolConnection(process.stdin, process.stdout);
connection.onRequest("initialize", () => ({ capabilities: {} }));
connection.onRequest("shutdown", () => null);
connection.onNotification("exit", () => process.exit());
connection.listen();
`;
const OTHER_EXTENSION = {
  name: "carina",
  publisher: "other",
  version: "0.1.0",
  engines: { vscode: "^1.75.0" },
  contributes: { configuration: { properties: { "carina.server.path": { type: "string", default: "" } } } },
};

const selfContained: Steps = {
  async "a plan is shown, and nothing was installed"(bench) {
    await bench.load("shop/main.crn");
    await bench.status("Plan: +1 ~1").click();
    await bench.preview.locator(".card.update", { hasText: "14 → 30" }).waitFor();
    assert.ok(!existsSync(path.join(bench.root, STORAGE)));
  },

  async "a mistake gets its diagnostic"(bench) {
    await bench.replace("0.0.0.0/0", "0.0.0.0/99");
    await bench.hover("0.0.0.0/99", "constraint-violation");
  },

  async "a plugin is loaded"(bench) {
    const python = path.join(CHECKOUT, ".venv/bin/python");
    execFileSync(python, ["-c", INSTALL_PLUGIN, path.join(bench.project, "demo")], { cwd: CHECKOUT });
    await bench.open("demo/thing.crn");
    await bench.hover("demo.net.Th", "the installed demo plugin");
    await bench.hover("nane", "unknown-attribute");
  },
};

test("the self-contained package needs no Python, uv or package index", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  const PATH = path.join(bench.root, "bin");
  mkdirSync(PATH);
  for (const name of SHELL_TOOLS) symlinkSync(program(name), path.join(PATH, name));
  const index = { PIP_INDEX_URL: DEAD_END, UV_DEFAULT_INDEX: DEAD_END, https_proxy: DEAD_END, HTTPS_PROXY: DEAD_END };
  await bench.start({ variables: { PATH, ...index, CARINA_LS_CACHE_DIR: path.join(bench.root, "cache") } });
  await bench.follow(selfContained);
});

const toast = (bench: Workbench, text: string) => bench.page.locator(".notification-list-item", { hasText: text });

const universal: Steps = {
  async "it says which extension to disable"(bench) {
    await bench.load("shop/main.crn");
    await toast(bench, "Disable other.carina").waitFor();
  },

  async "the other server gives way to the bundled one, which is installed"(bench) {
    await toast(bench, "is another language server").waitFor();
    await bench.status("Plan: +1 ~1").waitFor({ timeout: 600_000 });
  },

  async "in the next window, the installation and the advice are not repeated"(bench) {
    await bench.load("shop/main.crn");
    await toast(bench, "is another language server").waitFor();
    assert.equal(await toast(bench, "Disable other.carina").count(), 0);
    await bench.status("Plan: +1 ~1").waitFor();
    assert.equal(readdirSync(path.join(bench.root, STORAGE)).length, 1);
  },
};

test("the universal package, beside Carina's own extension and its server", async (context) => {
  const bench = new Workbench();
  context.after(() => bench.stop());
  bench.write("carina-lsp", OTHER_SERVER, 0o755);
  bench.write("ext/other.carina-0.1.0/package.json", JSON.stringify(OTHER_EXTENSION));
  const settings = { "carina.server.path": path.join(bench.root, "carina-lsp") };
  await bench.start({ vsix: "carina-ls-universal.vsix", settings });
  await bench.follow(universal);
});
