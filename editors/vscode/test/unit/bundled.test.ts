/** The installer, with shell scripts in place of uv and Python. The test in a real editor installs for real. */

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test, type TestContext } from "node:test";

import { Bundled } from "../../src/extension/bundled";
import { onPath } from "../../src/extension/programs";

const UV = `if [ "$1" = venv ]; then /bin/mkdir "$5/bin"; : >"$5/bin/python"; : >"$5/bin/carina-ls"; fi`;

function machine(context: TestContext, programs: Record<string, string>) {
  const root = mkdtempSync(path.join(tmpdir(), "carina-"));
  context.after(() => rmSync(root, { recursive: true }));
  const [bin, storage] = [path.join(root, "bin"), path.join(root, "storage")];
  mkdirSync(bin);
  for (const [name, script] of Object.entries(programs)) {
    writeFileSync(path.join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }
  process.env.PATH = bin;
  const bundle = (content: string) => {
    writeFileSync(path.join(root, "server.whl"), content);
    return Bundled.in(root, storage);
  };
  return { bin, storage, bundle };
}

const install = (server: Bundled) => server.install(new AbortController().signal, () => {});

test("a wheel is installed once, and the next one takes its place", async (context) => {
  const { storage, bundle } = machine(context, { uv: UV });
  const program = await install(await bundle("one"));
  assert.equal(await (await bundle("one")).installed(), program);
  const next = await bundle("two");
  assert.equal(await next.installed(), undefined);
  await install(next);
  assert.equal(readdirSync(storage).length, 1);
});

test("a failed installation leaves nothing behind", async (context) => {
  const { storage, bundle } = machine(context, { uv: `${UV}; [ "$1" = venv ]` });
  await assert.rejects(install(await bundle("one")), /could not be installed/);
  assert.deepEqual(readdirSync(storage), []);
});

test("with only an old Python, the message says what to install", async (context) => {
  const { bundle } = machine(context, { python3: "exit 1" });
  await assert.rejects(install(await bundle("one")), /needs uv, or Python 3.11 or newer/);
});

test("a relative entry of PATH supplies no program", (context) => {
  const { bin } = machine(context, { "carina-ls": "" });
  assert.equal(onPath("carina-ls", bin), path.join(bin, "carina-ls"));
  assert.equal(onPath("carina-ls", path.relative(process.cwd(), bin)), undefined);
});
