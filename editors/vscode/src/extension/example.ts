/** Opens a copy of the bundled example, which has a state and so a plan. */

import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import * as vscode from "vscode";

/** The copy is made once, and keeps the user's edits. */
export async function openExample(context: vscode.ExtensionContext): Promise<void> {
  const copy = vscode.Uri.file(vscode.Uri.joinPath(context.globalStorageUri, "example").fsPath);
  if (!existsSync(copy.fsPath)) await cp(context.asAbsolutePath("dist/example"), copy.fsPath, { recursive: true });
  await vscode.window.showTextDocument(vscode.Uri.joinPath(copy, "shop/main.crn"), { preview: false });
}
