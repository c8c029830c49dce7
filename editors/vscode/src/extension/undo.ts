/** Keeps a rename or a refactoring across files a single step to undo. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/**
 * VS Code saves the files of such an edit, and so formats them. Any change that formatting makes is a later step in
 * that file, and then the edit cannot be undone. The server keeps formatted files formatted; the rest stay as they are.
 */
export class SingleUndo {
  /** The version that the last edit gives each of its files. */
  private edited = new Map<string, number>();

  readonly middleware: Middleware = {
    provideRenameEdits: async (document, position, name, token, next) => {
      const edit = await next(document, position, name, token);
      if (edit) this.expect(edit);
      return edit;
    },
    provideDocumentFormattingEdits: (document, options, token, next) => {
      const uri = document.uri.toString();
      const isJustEdited = this.edited.get(uri) === document.version;
      this.edited.delete(uri);
      return isJustEdited ? [] : next(document, options, token);
    },
  };

  /** Says that an edit is about to be made. */
  expect(edit: vscode.WorkspaceEdit): void {
    const isSaved = edit.size > 1 && vscode.workspace.getConfiguration("files").get("refactoring.autoSave");
    this.edited = new Map(isSaved ? edit.entries().map(([uri]) => [uri.toString(), versionOf(uri) + 1]) : []);
  }
}

/** A file that is not open will open with version 1. */
function versionOf(uri: vscode.Uri): number {
  return vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString())?.version ?? 1;
}
