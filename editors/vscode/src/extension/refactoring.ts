/** Carries out the refactorings that the server lists: asks for a name, shows the proof's progress, says why not. */

import * as vscode from "vscode";
import {
  type CodeAction,
  CodeActionResolveRequest,
  type LanguageClient,
  LSPErrorCodes,
  type ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";

import type { SingleUndo } from "./undo";

export const REFACTOR = "carina.carryOutRefactoring";

export interface Listed {
  title: string;
  kind: string;
  data: { name?: string };
}

/**
 * VS Code resolves an action as soon as the pointer rests on it, and hides why that failed. A command runs only once
 * the action is chosen.
 */
export function asCommand(action: vscode.CodeAction | vscode.Command): vscode.CodeAction | vscode.Command {
  if (!(action instanceof vscode.CodeAction) || !action.kind || !("data" in action) || !action.data) return action;
  const listed: Listed = { title: action.title, kind: action.kind.value, data: action.data };
  const command = new vscode.CodeAction(action.title, action.kind);
  command.diagnostics = action.diagnostics;
  command.isPreferred = action.isPreferred;
  command.command = { title: action.title, command: REFACTOR, arguments: [listed] };
  return command;
}

export async function refactor(client: LanguageClient, undo: SingleUndo, listed: Listed): Promise<void> {
  let name = listed.data.name;
  if (name !== undefined) {
    const prompt = listed.kind === "refactor.extract.module" ? "Name of the new module" : "Name";
    name = await vscode.window.showInputBox({ title: listed.title, prompt, value: name });
    if (!name) return;
  }
  const proven = await prove(client, { ...listed, data: { ...listed.data, name } });
  if (!proven?.edit) return;
  const edit = await client.protocol2CodeConverter.asWorkspaceEdit(proven.edit);
  if (!isCurrent(proven.edit)) return refuse("A file has changed meanwhile.");
  undo.expect(edit);
  if (!(await vscode.workspace.applyEdit(edit, { isRefactoring: true }))) refuse("The files could not be changed.");
}

function prove(client: LanguageClient, action: CodeAction): Promise<CodeAction | void> {
  return client.sendRequest(CodeActionResolveRequest.type, action).catch((error: ResponseError) => {
    if (error.code !== LSPErrorCodes.RequestCancelled) refuse(error.message);
  });
}

/** Whether each open file still has the version that the edit was made for. */
function isCurrent(edit: WorkspaceEdit): boolean {
  const versions = new Map(vscode.workspace.textDocuments.map((each) => [each.uri.toString(), each.version]));
  return (edit.documentChanges ?? []).every((change) => {
    if (!TextDocumentEdit.is(change)) return true;
    const { uri, version } = change.textDocument;
    return version === null || version === versions.get(vscode.Uri.parse(uri).toString());
  });
}

/** A dialog shows the reason as plain text, whereas a notification would make links of what it quotes. */
function refuse(detail: string): void {
  void vscode.window.showWarningMessage("This refactoring was not made.", { modal: true, detail });
}
