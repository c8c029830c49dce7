/** Which server to run: the one in the settings, else the one on PATH, else the bundled one. */

import { homedir } from "node:os";
import path from "node:path";
import * as vscode from "vscode";

import { Bundled } from "./bundled";
import { isProgram, onPath } from "./programs";

export async function locateServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<string> {
  // In an untrusted workspace VS Code leaves out the workspace's value: package.json lists the setting as restricted.
  const chosen = vscode.workspace.getConfiguration("carina").get<string>("server.path")?.trim();
  return chosen ? configured(chosen) : (onPath("carina-ls") ?? (await bundled(context, log)));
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

async function bundled(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<string> {
  const server = await Bundled.in(context.asAbsolutePath("dist"), context.globalStorageUri.fsPath);
  const title = "Installing the Carina language server";
  return (
    (await server.installed()) ??
    vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title, cancellable: true },
      async (progress, token) => {
        const abort = new AbortController();
        token.onCancellationRequested(() => abort.abort());
        progress.report({ message: "this happens once" });
        try {
          return await server.install(abort.signal, (text) => log.info(text));
        } catch (cause) {
          if (!abort.signal.aborted) throw cause;
          throw new Error("The installation was cancelled, so Carina files are not checked.", { cause });
        }
      },
    )
  );
}
