/** Living beside Carina's own extension, which serves the same files and shares the setting carina.server.path. */

import * as vscode from "vscode";

const WARNED = "warnedOfNeighbour";

interface Manifest {
  contributes?: { configuration?: Section | Section[] };
}

interface Section {
  properties?: Record<string, unknown>;
}

/** Says once which extension to disable, as soon as both are enabled. */
export function watchForNeighbour(context: vscode.ExtensionContext): vscode.Disposable {
  void warnOnce(context);
  return vscode.extensions.onDidChange(() => warnOnce(context));
}

async function warnOnce(context: vscode.ExtensionContext): Promise<void> {
  const other = vscode.extensions.all.find((each) => each.id !== context.extension.id && declaresServerPath(each));
  if (!other || context.globalState.get(WARNED)) return;
  await context.globalState.update(WARNED, true);
  const message =
    `The extensions ${other.id} and carina-ls both check and format Carina files, so you may see findings twice. ` +
    `Disable ${other.id} to use carina-ls alone.`;
  if (await vscode.window.showWarningMessage(message, `Show ${other.id}`)) {
    await vscode.commands.executeCommand("extension.open", other.id);
  }
}

/** The setting marks Carina's extension whoever publishes it. */
function declaresServerPath(extension: vscode.Extension<unknown>): boolean {
  const sections = [(extension.packageJSON as Manifest).contributes?.configuration].flat();
  return sections.some((section) => section?.properties?.["carina.server.path"]);
}
