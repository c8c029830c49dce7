/** Finding and running other programs. */

import { spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";

export const WINDOWS = process.platform === "win32";

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over: they would let the open folder supply the program. */
export function onPath(name: string, searchPath = process.env.PATH ?? ""): string | undefined {
  const file = WINDOWS && !name.endsWith(".exe") ? `${name}.exe` : name;
  return searchPath
    .split(path.delimiter)
    .filter((directory) => path.isAbsolute(directory))
    .map((directory) => path.join(directory, file))
    .find(isProgram);
}

export interface Running {
  cwd: string;
  signal: AbortSignal;
  log: (text: string) => void;
}

export function run(program: string, args: string[], { cwd, signal, log }: Running): Promise<void> {
  log(`${program} ${args.join(" ")}`);
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { cwd, signal, stdio: ["ignore", "pipe", "pipe"], windowsHide: true });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => log(String(data).trimEnd()));
    child.on("error", reject);
    child.on("close", (status) => {
      if (status === 0) resolve();
      else reject(new Error(`${path.basename(program)} ended with status ${status}`));
    });
  });
}
