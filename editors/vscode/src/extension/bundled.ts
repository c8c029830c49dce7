/** The server that comes with the extension: a self-contained program or, in the universal package, a wheel. */

import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import * as vscode from "vscode";

import { Installation } from "./installation";
import { programName } from "./programs";

export async function bundledServer(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<string> {
  const directory = context.asAbsolutePath("dist/server");
  if (!existsSync(directory))
    throw new Error("This build of the extension has no server in it. Put carina-ls on PATH.");
  const wheel = readdirSync(directory).find((name) => name.endsWith(".whl"));
  if (!wheel) return path.join(directory, programName("carina-ls"));

  const installation = await Installation.of(path.join(directory, wheel), context.globalStorageUri.fsPath);
  const program = (await installation.claim()) ?? (await install(installation, log));
  installation.removeUnused().catch((error) => log.warn(String(error)));
  return program;
}

function install(installation: Installation, log: vscode.LogOutputChannel): Thenable<string> {
  const title = "Installing the Carina language server";
  return vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const abort = new AbortController();
      token.onCancellationRequested(() => abort.abort());
      progress.report({ message: "this happens once" });
      try {
        return await installation.install({ signal: abort.signal, log: (text) => log.info(text), env: withProxy() });
      } catch (cause) {
        if (!abort.signal.aborted) throw cause;
        throw new Error("The installation was cancelled, so Carina files are not checked.", { cause });
      }
    },
  );
}

function withProxy(): NodeJS.ProcessEnv {
  const proxy = vscode.workspace.getConfiguration("http").get<string>("proxy");
  return proxy ? { ...process.env, http_proxy: proxy, https_proxy: proxy } : process.env;
}
