/** Carina files in the editor. */

import * as vscode from "vscode";

export function activeSource(): vscode.Uri | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document?.languageId === "carina" && document.uri.scheme === "file" ? document.uri : undefined;
}

export function directoryOf(source: vscode.Uri): vscode.Uri {
  return vscode.Uri.joinPath(source, "..");
}

/** Prefers the group that already shows sources, so that the preview is not covered. */
export async function reveal(uri: vscode.Uri, selection: vscode.Range): Promise<void> {
  const editors = vscode.window.visibleTextEditors;
  const editor =
    editors.find(({ document }) => document.uri.toString() === uri.toString()) ??
    editors.find(({ document }) => document.languageId === "carina");
  await vscode.window.showTextDocument(uri, { selection, viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One });
}
