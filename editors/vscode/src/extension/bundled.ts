/** The server that comes with the extension as a wheel, and its environment in the extension's storage. */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";

import { onPath, run, type Running, WINDOWS } from "./programs";

const PREFIX = "server-";
const COMPLETE = "complete";
const PYTHONS = ["python3", "python", "python3.14", "python3.13", "python3.12", "python3.11", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";

export class Bundled {
  private constructor(
    private readonly wheel: string,
    private readonly storage: string,
    /** Starts the names of this wheel's environments. Two builds may share a version, so it is a digest. */
    private readonly prefix: string,
  ) {}

  static async in(directory: string, storage: string): Promise<Bundled> {
    const name = (await readdir(directory)).find((each) => each.endsWith(".whl"));
    if (!name) throw new Error("This build of the extension has no server in it. Put carina-ls on PATH.");
    const wheel = path.join(directory, name);
    const digest = createHash("sha256").update(await readFile(wheel));
    await mkdir(storage, { recursive: true });
    return new Bundled(wheel, storage, `${PREFIX}${digest.digest("hex").slice(0, 12)}-`);
  }

  async installed(): Promise<string | undefined> {
    // An environment's link to its Python breaks when that Python is removed.
    const home = (await readdir(this.storage))
      .filter((name) => name.startsWith(this.prefix))
      .map((name) => path.join(this.storage, name))
      .find((each) => existsSync(path.join(each, COMPLETE)) && existsSync(programIn(each, "python")));
    return home && programIn(home, "carina-ls");
  }

  /** Each attempt has a directory of its own, so two windows can install at once. */
  async install(signal: AbortSignal, log: Running["log"]): Promise<string> {
    const running = { cwd: this.storage, signal, log };
    const uv = onPath("uv");
    const installer = uv ?? (await findPython(running));
    const home = await mkdtemp(path.join(this.storage, this.prefix));
    const [python, wanted] = [programIn(home, "python"), `${this.wheel}[s3]`];
    try {
      if (uv) {
        await run(uv, ["venv", "--no-project", "--python", ">=3.11", home], running);
        await run(uv, ["pip", "install", "--compile-bytecode", "--python", python, wanted], running);
      } else {
        await run(installer, ["-I", "-m", "venv", home], running);
        await run(python, ["-I", "-m", "pip", "install", "--disable-pip-version-check", wanted], running);
      }
      await writeFile(path.join(home, COMPLETE), "");
    } catch (cause) {
      await rm(home, { recursive: true, force: true });
      const remedy = "It needs Python's venv module and a package index. The log has the details.";
      throw new Error(`The Carina language server could not be installed. ${remedy}`, { cause });
    }
    await this.removeOlder(log);
    return programIn(home, "carina-ls");
  }

  private async removeOlder(log: Running["log"]): Promise<void> {
    for (const name of await readdir(this.storage)) {
      if (name.startsWith(PREFIX) && !name.startsWith(this.prefix)) {
        await rm(path.join(this.storage, name), { recursive: true }).catch((error) => log(String(error)));
      }
    }
  }
}

function programIn(environment: string, name: string): string {
  return WINDOWS ? path.join(environment, "Scripts", `${name}.exe`) : path.join(environment, "bin", name);
}

async function findPython(running: Running): Promise<string> {
  for (const python of PYTHONS.flatMap((name) => onPath(name) ?? [])) {
    try {
      await run(python, ["-I", "-c", IS_RECENT], running);
      return python;
    } catch {
      running.signal.throwIfAborted();
    }
  }
  throw new Error("The Carina language server needs uv, or Python 3.11 or newer. Install either, then try again.");
}
