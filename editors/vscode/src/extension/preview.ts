/** The panel beside the editor. Like the Markdown preview, it follows the active file. */

import { randomUUID } from "node:crypto";
import * as vscode from "vscode";

import { type CardAddress, type FromPage, nameOf, type Root, type ToPage, type View } from "../shared/messages";
import type { Location } from "../shared/plan";
import type { Plans } from "./plans";
import { activeSource, reveal } from "./sources";

const VIEW_TYPE = "carina.plan";
/** In milliseconds: how often remote state is asked for while the panel is in view. */
const REFRESH_INTERVAL = 30_000;

export class Preview implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private view?: View;
  private following?: vscode.Disposable;
  private isReady = false;
  /** The card to scroll to once the page is ready. */
  private wanted?: CardAddress;
  /** The file that a click in the page led to. It belongs to the plans on show, so they stay. */
  private revealed?: vscode.Uri;
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => {
      const source = activeSource();
      if (!source || !this.panel || source.path === this.revealed?.path) return;
      this.revealed = undefined;
      this.follow(source);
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

  open(target: vscode.Uri, card?: CardAddress): void {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.panel) this.panel.reveal(undefined, true);
    else this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Plan", place, { retainContextWhenHidden: true }));
    this.follow(target);
    this.wanted = card;
    this.showWanted();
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
    panel.webview.onDidReceiveMessage((message: FromPage) => this.receive(message));
    const refresh = () => {
      for (const { uri, remote } of this.view?.roots ?? []) if (remote && panel.visible) this.refresh(uri);
    };
    const timer = setInterval(refresh, REFRESH_INTERVAL);
    panel.onDidDispose(() => {
      clearInterval(timer);
      this.following?.dispose();
      this.isReady = false;
      this.panel = this.view = this.following = this.revealed = undefined;
    });
    return this;
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "ready":
        this.isReady = true;
        if (this.view) this.post({ kind: "view", view: this.view, kept: [] });
        return this.showWanted();
      case "reveal":
        this.revealed = fileOf(message.root, message.location);
        return goTo(this.revealed, message.location);
      case "refresh":
        return this.refresh(message.root);
      case "keep":
        return keep(message);
      case "openSetting":
        return vscode.commands.executeCommand("workbench.action.openSettings", message.setting);
    }
  }

  private refresh(root: string): void {
    // It fails only if the server has stopped, which the page already says.
    this.plans.refresh(root).catch(() => {});
  }

  private showWanted(): void {
    if (!this.isReady || !this.wanted) return;
    this.post({ kind: "show", card: this.wanted });
    this.wanted = undefined;
  }

  private follow(target: vscode.Uri): void {
    const before = this.following;
    this.following = this.plans.follow(target, (view) => {
      const isKept = ({ uri, plan }: Root) => this.view?.roots.some((old) => old.uri === uri && old.plan === plan);
      const kept = view.roots.filter(isKept).map(({ uri }) => uri);
      const roots = view.roots.map((root) => (isKept(root) ? { ...root, plan: undefined } : root));
      this.view = view;
      if (this.panel) this.panel.title = `Plan: ${nameOf(view.directory)}`;
      this.post({ kind: "view", view: { ...view, roots }, kept });
    });
    before?.dispose();
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}

/** The server makes the edit, and the language client shows a refusal. */
async function keep({ root, type, name }: Required<CardAddress>): Promise<void> {
  await vscode.commands.executeCommand("carina.keep", { uri: root, resources: [{ type, name }] });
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
