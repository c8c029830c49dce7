/** Finding and running other programs. */

import { spawn } from "node:child_process";
import { accessSync, constants, readdirSync, statSync } from "node:fs";
import path from "node:path";

export const WINDOWS = process.platform === "win32";
const PYTHON = WINDOWS ? /^(py|python(3(\.\d+)?)?)\.(exe|bat|cmd)$/i : /^python(3(\.\d+)?)?$/;
const BATCH_FILE = /\.(bat|cmd)$/i;

export function programName(name: string): string {
  return WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function onPath(name: string, searchPath = process.env.PATH): string | undefined {
  return directoriesOf(searchPath)
    .map((directory) => path.join(directory, programName(name)))
    .find(isProgram);
}

/** All that is named like a Python. Only names are read, since Windows refuses to `stat` the Store's programs. */
export function pythonsOnPath(searchPath = process.env.PATH): string[] {
  return directoriesOf(searchPath).flatMap((directory) =>
    namesIn(directory)
      .filter((name) => PYTHON.test(name))
      .map((name) => path.join(directory, name)),
  );
}

/** Relative entries of PATH are passed over: they would let the open folder supply the program. */
function directoriesOf(searchPath = ""): string[] {
  return searchPath.split(path.delimiter).filter((directory) => path.isAbsolute(directory));
}

function namesIn(directory: string): string[] {
  try {
    return readdirSync(directory);
  } catch {
    return [];
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

export interface Running {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  log: (text: string) => void;
}

/**
 * A program that cannot be started has not succeeded. Only the signal rejects, and not before the program has ended,
 * so that the caller can remove what it wrote.
 */
export async function run(
  program: string,
  args: string[],
  { log, ...options }: Running,
): Promise<{ succeeded: boolean; output: string }> {
  options.signal.throwIfAborted();
  log(`${program} ${args.join(" ")}`);
  // Only a shell runs a batch file. No path on Windows has a quote in it.
  const shell = WINDOWS && BATCH_FILE.test(program);
  const quoted = (word: string) => (shell ? `"${word}"` : word);
  let output = "";
  const status = await new Promise((resolve) => {
    const child = spawn(quoted(program), args.map(quoted), { ...options, shell, windowsHide: true });
    child.on("error", (error) => log(String(error))).on("close", resolve);
    child.stdin.end();
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (data) => {
        output += String(data);
        log(String(data).trimEnd());
      });
    }
  }).catch((error) => log(String(error)));
  options.signal.throwIfAborted();
  return { succeeded: status === 0, output };
}
