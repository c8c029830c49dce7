/** The status bar: what the plans of the active file's roots would do, and the number of its directory's `?` points. */

import path from "node:path";
import * as vscode from "vscode";

import type { View } from "../shared/messages";
import { summary } from "../shared/summary";
import { plural } from "../shared/totals";
import type { Plans } from "./plans";
import type { Server } from "./server";
import { activeSource, directoryOf, reveal } from "./sources";

export class Status implements vscode.Disposable {
  private readonly totals = item("totals", "Carina Plan", 2);
  private readonly points = item("unchecked", "Carina Unchecked Values", 1);
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => this.followEditor());
  /** The file that the items speak of. */
  source?: vscode.Uri;
  private following?: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly plans: Plans,
  ) {
    this.points.command = "carina.listUnchecked";
    this.followEditor();
  }

  async listUnchecked(): Promise<void> {
    const points = this.source ? await this.server.unchecked(directoryOf(this.source)) : [];
    const items = points.map(({ location: { uri, range }, expected, reason, remedy }) => ({
      label: `${path.basename(vscode.Uri.parse(uri).fsPath)}:${range.start.line + 1}`,
      description: `not checked against ${expected} (${reason})`,
      detail: remedy,
      uri: vscode.Uri.parse(uri),
      range: new vscode.Range(range.start.line, range.start.character, range.end.line, range.end.character),
    }));
    const placeHolder = items.length ? "Values that could not be checked" : "No value is left unchecked";
    const picked = await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true });
    if (picked) await reveal(picked.uri, picked.range);
  }

  dispose(): void {
    this.following?.dispose();
    vscode.Disposable.from(this.totals, this.points, this.listener).dispose();
  }

  private followEditor(): void {
    // While the preview has the focus there is no active editor, and the items stay.
    const isVisible = vscode.window.visibleTextEditors.some(({ document }) => document.uri === this.source);
    if (!vscode.window.activeTextEditor && isVisible) return;
    const before = this.following;
    const source = (this.source = activeSource());
    this.totals.hide();
    this.points.hide();
    this.following = source && this.plans.follow(source, (view) => this.show(source, view));
    before?.dispose();
  }

  private show(source: vscode.Uri, view: View): void {
    const { state } = this.server;
    const idle = { text: `Carina: ${state}`, tooltip: "Show the server's log", isAlarming: false };
    const { text, tooltip, isAlarming } = state === "running" ? summary(view) : idle;
    const icon = view.pending ? "sync" : isAlarming || state === "stopped" ? "warning" : "checklist";
    this.totals.text = `$(${icon}) ${text}`;
    this.totals.tooltip = tooltip;
    this.totals.accessibilityInformation = { label: tooltip, role: "button" };
    this.totals.backgroundColor = isAlarming ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    // VS Code loses a click on a command with arguments if the item is updated at that moment.
    this.totals.command = state === "running" ? "carina.preview" : "carina.showLog";
    this.totals.show();
    if (state !== "running") this.points.hide();
    else if (!view.pending) this.count(source).catch(() => this.points.hide());
  }

  private async count(source: vscode.Uri): Promise<void> {
    const { length } = await this.server.unchecked(directoryOf(source));
    if (source !== this.source) return;
    this.points.text = `? ${length}`;
    this.points.tooltip = `${plural(length, "value")} could not be checked. Click to list them.`;
    this.points.show();
  }
}

function item(id: string, name: string, priority: number): vscode.StatusBarItem {
  return Object.assign(vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority), { name });
}
