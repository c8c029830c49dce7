/** The panel beside the editor. Like the Markdown preview, it follows the active file. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

import { type FromPage, nameOf, type Root, type ToPage, type View } from "../shared/messages";
import type { Location } from "../shared/plan";
import type { Plans } from "./plans";
import { activeSource, directoryOf, reveal } from "./sources";

const VIEW_TYPE = "carina.plan";

export class Preview implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private view?: View;
  private following?: vscode.Disposable;
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => {
      const source = activeSource();
      if (source && this.panel && !this.isPlanned(source)) this.follow(directoryOf(source));
    }),
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel, state?: { directory?: string }) => {
        if (this.panel || !state?.directory) panel.dispose();
        else this.adopt(panel).follow(vscode.Uri.parse(state.directory));
        return Promise.resolve();
      },
    }),
  ];

  constructor(
    private readonly extension: vscode.Uri,
    private readonly plans: Plans,
  ) {}

  open(directory: vscode.Uri): void {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.panel) this.panel.reveal(undefined, true);
    else this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Plan", place, { retainContextWhenHidden: true }));
    this.follow(directory);
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners).dispose();
  }

  private adopt(panel: vscode.WebviewPanel): this {
    const assets = vscode.Uri.joinPath(this.extension, "dist", "preview");
    this.panel = panel;
    panel.iconPath = vscode.Uri.joinPath(this.extension, "icons", "carina.svg");
    panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    panel.webview.html = page(panel.webview, assets);
    panel.webview.onDidReceiveMessage(async (message: FromPage) => {
      if (!this.view) return;
      if (message.kind === "ready") this.post({ kind: "view", view: this.view, kept: [] });
      if (message.kind === "reveal") await goTo(fileOf(message.root, message.location), message.location);
    });
    panel.onDidDispose(() => {
      this.following?.dispose();
      this.panel = this.view = this.following = undefined;
    });
    return this;
  }

  private follow(directory: vscode.Uri): void {
    if (this.view?.directory === directory.toString()) return;
    this.following?.dispose();
    this.following = this.plans.follow(directory, (view) => {
      const isKept = ({ uri, plan }: Root) => this.view?.roots.some((old) => old.uri === uri && old.plan === plan);
      const kept = view.roots.filter(isKept).map(({ uri }) => uri);
      const roots = view.roots.map((root) => (isKept(root) ? { ...root, plan: undefined } : root));
      this.view = view;
      if (this.panel) this.panel.title = `Plan: ${nameOf(view.directory)}`;
      this.post({ kind: "view", view: { ...view, roots }, kept });
    });
  }

  /** A click may lead into a module, whose files belong to the plan on show. */
  private isPlanned(source: vscode.Uri): boolean {
    return (this.view?.roots ?? []).some(({ uri, plan, obstacles }) => {
      const { effects = [], owed = [], errors = [], warnings = [] } = plan ?? {};
      return [...effects, ...owed, ...errors, ...warnings, ...obstacles].some(
        ({ location }) => location && fileOf(uri, location).path === source.path,
      );
    });
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}

function fileOf(root: string, location: Location): vscode.Uri {
  return vscode.Uri.joinPath(vscode.Uri.parse(root), location.file);
}

/** The plan counts columns in code points, and VS Code in UTF-16 units. */
async function goTo(file: vscode.Uri, { line, column }: Location): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const { text, lineNumber } = document.lineAt(Math.min(line, document.lineCount) - 1);
  const at = new vscode.Position(lineNumber, [...text].slice(0, column - 1).join("").length);
  await reveal(file, new vscode.Range(at, at));
}

/** Nothing of a project is ever part of this text: plans arrive as messages and become text nodes. */
function page(webview: vscode.Webview, assets: vscode.Uri): string {
  const nonce = randomUUID();
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'; base-uri 'none'`;
  return `<!DOCTYPE html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Plan</title>
    <link rel="stylesheet" href="${asset("main.css")}">
  </head>
  <body><script nonce="${nonce}" src="${asset("main.js")}"></script></body>
</html>`;
}
