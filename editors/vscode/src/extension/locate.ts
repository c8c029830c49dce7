/** The server that the user has chosen over the bundled one: the one in the settings, else the one on PATH. */

import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

import { isProgram, onPath } from "./programs";

export function chosenServer(): string | undefined {
  // In an untrusted workspace VS Code leaves out the workspace's value: package.json lists the setting as restricted.
  const chosen = vscode.workspace.getConfiguration("carina").get<string>("server.path")?.trim();
  return chosen ? configured(chosen) : onPath("carina-ls");
}

function configured(chosen: string): string {
  const file = chosen.replace(/^~(?=[/\\])/, homedir);
  const found = path.basename(file) === file ? onPath(file) : absolute(file);
  if (found && isProgram(found)) return found;
  throw new Error(
    "The setting carina.server.path names no program. Correct it, or empty it to use the bundled server.",
  );
}

function absolute(file: string): string {
  if (path.isAbsolute(file)) return file;
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (folder && vscode.workspace.isTrusted) return path.resolve(folder.uri.fsPath, file);
  throw new Error("The setting carina.server.path is relative, which needs a trusted folder. Make it absolute.");
}
