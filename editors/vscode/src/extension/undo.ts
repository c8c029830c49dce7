/** Keeps a rename across files a single step to undo. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/**
 * VS Code saves the files of such a rename, and so formats them. Any change that formatting makes is a later step in
 * that file, and then the rename cannot be undone. The server keeps formatted files formatted; the rest stay as they are.
 */
export function unformattedAfterRename(): Middleware {
  /** The version that the last rename gives each of its files. */
  let renamed = new Map<string, number>();
  return {
    async provideRenameEdits(document, position, name, token, next) {
      const edit = await next(document, position, name, token);
      const isSaved = edit && edit.size > 1 && vscode.workspace.getConfiguration("files").get("refactoring.autoSave");
      renamed = new Map(isSaved ? edit.entries().map(([uri]) => [uri.toString(), versionOf(uri) + 1]) : []);
      return edit;
    },
    provideDocumentFormattingEdits(document, options, token, next) {
      const uri = document.uri.toString();
      const isJustRenamed = renamed.get(uri) === document.version;
      renamed.delete(uri);
      return isJustRenamed ? [] : next(document, options, token);
    },
  };
}

/** A file that is not open will open with version 1. */
function versionOf(uri: vscode.Uri): number {
  return vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString())?.version ?? 1;
}
