/**
 * The universal package's wheel, installed in the extension's storage, which all windows share.
 *
 * Each attempt to install has a home of its own, so two windows can install at once. A home holds the environment,
 * a file that says it is complete, and a file for each window that has used it, named after that window's process.
 */

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import path from "node:path";

import { isAlive, onPath, programName, pythonsOnPath, run, type Running, WINDOWS } from "./programs";

const PREFIX = "server-";
const COMPLETE = "complete";
const USER = "used-by-";
const OLDEST_MINOR = 11;
const OTHER_WAYS =
  "Or install the extension's package for your platform, which needs neither Python nor a network, " +
  "or name a carina-ls of your own in the setting carina.server.path.";

export class Installation {
  private constructor(
    private readonly wheel: string,
    private readonly storage: string,
    /** Starts the names of this wheel's homes. Two builds may share a version, so it is a digest. */
    private readonly prefix: string,
  ) {}

  static async of(wheel: string, storage: string): Promise<Installation> {
    const digest = createHash("sha256").update(await readFile(wheel));
    await mkdir(storage, { recursive: true });
    return new Installation(wheel, storage, `${PREFIX}${digest.digest("hex").slice(0, 12)}-`);
  }

  /** The program, if it is installed. No other window will remove it while this one lives. */
  async claim(): Promise<string | undefined> {
    // An environment's link to its Python breaks when that Python is removed.
    const home = (await readdir(this.storage))
      .filter((name) => name.startsWith(this.prefix))
      .map((name) => path.join(this.storage, name))
      .find((each) => existsSync(path.join(each, COMPLETE)) && existsSync(programIn(each, "python")));
    if (!home) return undefined;
    await markAsUsed(home);
    return programIn(home, "carina-ls");
  }

  /** Tries uv and then pip, which alone reads pip.conf, where a company's mirror is usually set. */
  async install(options: Omit<Running, "cwd">): Promise<string> {
    const running = { ...options, cwd: this.storage };
    const home = await mkdtemp(path.join(this.storage, this.prefix));
    await markAsUsed(home);
    const wanted = ["--only-binary", ":all:", `${this.wheel}[s3]`];
    try {
      if (!(await installWithUv(home, wanted, running))) await installWithPip(home, wanted, running);
      await writeFile(path.join(home, COMPLETE), "");
    } catch (error) {
      await rm(home, { recursive: true, force: true });
      throw error;
    }
    return programIn(home, "carina-ls");
  }

  /** Removes the homes of other wheels whose windows have all ended. One that names no window may be in use. */
  async removeUnused(): Promise<void> {
    for (const name of await readdir(this.storage)) {
      if (!name.startsWith(PREFIX) || name.startsWith(this.prefix)) continue;
      const home = path.join(this.storage, name);
      const users = (await readdir(home)).filter((file) => file.startsWith(USER));
      const isUnused = users.length > 0 && !users.some((file) => isAlive(Number(file.slice(USER.length))));
      if (isUnused) await rm(home, { recursive: true, force: true });
    }
  }
}

function markAsUsed(home: string): Promise<void> {
  return writeFile(path.join(home, `${USER}${process.pid}`), "");
}

function environmentIn(home: string): string {
  return path.join(home, "venv");
}

function programIn(home: string, name: string): string {
  return path.join(environmentIn(home), WINDOWS ? "Scripts" : "bin", programName(name));
}

async function installWithUv(home: string, wanted: string[], running: Running): Promise<boolean> {
  const uv = onPath("uv");
  if (!uv) return false;
  const create = ["venv", "--no-project", "--python", `>=3.${OLDEST_MINOR}`, environmentIn(home)];
  const install = ["pip", "install", "--compile-bytecode", "--python", programIn(home, "python"), ...wanted];
  return (await run(uv, create, running)).succeeded && (await run(uv, install, running)).succeeded;
}

async function installWithPip(home: string, wanted: string[], running: Running): Promise<void> {
  for (const python of pythonsOnPath()) {
    const version = /^Python 3\.(\d+)/m.exec((await run(python, ["--version"], running)).output);
    if (!version || Number(version[1]) < OLDEST_MINOR) continue;
    if (!(await run(python, ["-I", "-m", "venv", "--clear", environmentIn(home)], running)).succeeded) continue;
    const install = ["-I", "-m", "pip", "install", "--disable-pip-version-check", ...wanted];
    if ((await run(programIn(home, "python"), install, running)).succeeded) return;
    throw failure("pip could not get its dependencies. See the log, and check pip's index and the setting http.proxy.");
  }
  const python = `Python 3.${OLDEST_MINOR} or newer, with its venv module`;
  if (onPath("uv")) throw failure(`uv failed, and the log says why. To use pip instead, install ${python}.`);
  throw failure(`it needs uv, or ${python}. Install either, then try again.`);
}

function failure(cause: string): Error {
  return new Error(`The Carina language server could not be installed: ${cause} ${OTHER_WAYS}`);
}
