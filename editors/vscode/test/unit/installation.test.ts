/** The installer, with shell scripts in place of uv and Python. The test in a real editor installs for real. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test, type TestContext } from "node:test";

import { Installation } from "../../src/extension/installation";
import { onPath, pythonsOnPath, run } from "../../src/extension/programs";

/** Both tools get the environment's directory as their fifth argument. */
const CREATE = `/bin/mkdir -p "$5/bin"; /bin/cp "$0" "$5/bin/python"; : >"$5/bin/carina-ls"`;
const UV = `if [ "$1" = venv ]; then ${CREATE}; fi`;
const OFFLINE_UV = `${UV}; [ "$1" = venv ]`;

function python(version: string, { venv = CREATE, pip = "true" } = {}): string {
  return `case "$3" in venv) ${venv};; pip) ${pip};; *) echo Python ${version};; esac`;
}

/** Each set of programs is one directory of PATH. */
function machine(context: TestContext, ...directories: Record<string, string>[]) {
  const root = mkdtempSync(path.join(tmpdir(), "carina-"));
  context.after(() => rmSync(root, { recursive: true }));
  const bins = directories.map((programs, index) => {
    const bin = path.join(root, `bin${index}`);
    mkdirSync(bin);
    for (const [name, script] of Object.entries(programs)) {
      writeFileSync(path.join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    }
    return bin;
  });
  process.env.PATH = [path.join(root, "absent"), ...bins].join(path.delimiter);
  const storage = path.join(root, "storage");
  const log: string[] = [];
  const bundle = (content: string) => {
    writeFileSync(path.join(root, "server.whl"), content);
    return Installation.of(path.join(root, "server.whl"), storage);
  };
  const install = async (content = "one", signal = new AbortController().signal) =>
    (await bundle(content)).install({ signal, env: process.env, log: (text) => log.push(text) });
  return { bins, storage, log, bundle, install };
}

test("a wheel is installed once", async (context) => {
  const { bundle, install } = machine(context, { uv: UV });
  const program = await install("one");
  assert.equal(await (await bundle("one")).claim(), program);
  assert.equal(await (await bundle("two")).claim(), undefined);
});

test("an older environment stays until its windows have ended", async (context) => {
  const { bundle, install } = machine(context, { uv: UV });
  const [older, newer] = [await install("one"), await install("two")];
  const removeUnused = async () => (await bundle("two")).removeUnused();
  const mark = (pid: number) => path.resolve(older, `../../../used-by-${pid}`);
  const endedPid = spawnSync("/bin/sh", ["-c", ":"]).pid;

  renameSync(mark(process.pid), mark(endedPid));
  await (await bundle("one")).claim();
  await removeUnused();
  assert.ok(existsSync(older));

  rmSync(mark(process.pid));
  await removeUnused();
  assert.deepEqual([existsSync(older), existsSync(newer)], [false, true]);
});

test("an environment that names no window stays", async (context) => {
  const { storage, bundle } = machine(context);
  const installation = await bundle("one");
  mkdirSync(path.join(storage, "server-earlier"));
  await installation.removeUnused();
  assert.deepEqual(readdirSync(storage), ["server-earlier"]);
});

test("pip takes over when uv fails, and both take only wheels", async (context) => {
  const { log, install } = machine(context, { uv: OFFLINE_UV, python3: python("3.11.7") });
  assert.ok(existsSync(await install()));
  const installs = log.filter((line) => line.includes(" pip install "));
  assert.deepEqual(
    installs.map((line) => line.includes("--only-binary :all:")),
    [true, true],
  );
});

const LATER_PYTHONS = {
  "a later directory": [{ python3: python("3.9.6") }, { python3: python("3.11.7") }],
  "a version of the future": [{ python3: python("3.9.6"), "python3.27": python("3.27.0") }],
  "one that cannot make an environment": [{ python: python("3.12.1", { venv: "false" }), python3: python("3.12.1") }],
  "one that cannot run": [{ python: "exit 9", python3: python("3.12.1") }],
};
for (const [name, directories] of Object.entries<Record<string, string>[]>(LATER_PYTHONS)) {
  test(`the search for a Python goes on: ${name}`, async (context) => {
    assert.ok(existsSync(await machine(context, ...directories).install()));
  });
}

const FAILURES = {
  "needs uv, or Python 3.11 or newer": { python3: python("3.10.13") },
  "uv failed": { uv: OFFLINE_UV },
  "pip could not get its dependencies": { python3: python("3.13.0", { pip: "false" }) },
};
for (const [cause, programs] of Object.entries<Record<string, string>>(FAILURES)) {
  test(`a failure says what to do and leaves nothing behind: ${cause}`, async (context) => {
    const { storage, install } = machine(context, programs);
    await assert.rejects(install(), new RegExp(`${cause}.*package for your platform.*carina.server.path`));
    assert.deepEqual(readdirSync(storage), []);
  });
}

test("after a cancellation nothing else is tried", async (context) => {
  const { storage, log, install } = machine(context, { uv: UV, python3: python("3.11.7") });
  await assert.rejects(install("one", AbortSignal.abort()), { name: "AbortError" });
  assert.deepEqual([readdirSync(storage), log], [[], []]);
});

test("what a cancelled program writes as it ends is removed too", async (context) => {
  const uv = `end() { /bin/sleep 0.2; ${CREATE}; echo ended; exit 1; }
    trap 'end "$@"' TERM; echo started; while :; do /bin/sleep 0.05; done`;
  const { storage, bundle } = machine(context, { uv, python3: python("3.11.7") });
  const abort = new AbortController();
  const lines: string[] = [];
  const log = (line: string) => {
    lines.push(line);
    if (line === "started") abort.abort();
  };
  const installing = (await bundle("one")).install({ signal: abort.signal, env: process.env, log });
  await assert.rejects(installing, { name: "AbortError" });
  assert.deepEqual([readdirSync(storage), lines.at(-1)], [[], "ended"]);
});

test("a program that cannot be started has not succeeded", async () => {
  const lines: string[] = [];
  const running = { cwd: tmpdir(), env: {}, signal: new AbortController().signal, log: lines.push.bind(lines) };
  assert.deepEqual(await run(path.join(tmpdir(), "absent", "uv"), [], running), { succeeded: false, output: "" });
  assert.match(lines.join(), /ENOENT/);
});

test("a relative entry of PATH supplies no program", (context) => {
  const bin = machine(context, { "carina-ls": "", python3: "" }).bins.join();
  const relative = path.relative(process.cwd(), bin);
  assert.equal(onPath("carina-ls", bin), path.join(bin, "carina-ls"));
  assert.deepEqual([onPath("carina-ls", relative), pythonsOnPath(relative)], [undefined, []]);
});
