/** Puts the extension together. */

import * as vscode from "vscode";

import { openExample } from "./example";
import { watchForNeighbour } from "./neighbour";
import { Plans } from "./plans";
import { Preview } from "./preview";
import { Server } from "./server";
import { activeSource } from "./sources";
import { Status } from "./status";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const running = (server = new Server(context, (target, card) => preview.open(target, card)));
  // First, or the status bar would ask a stopped server, and show that as an error until the first plan comes.
  void running.restart();
  const plans = new Plans(running);
  const preview = new Preview(context.extensionUri, plans);
  const status = new Status(running, plans);

  context.subscriptions.push(
    running,
    plans,
    preview,
    status,
    watchForNeighbour(context),
    vscode.commands.registerCommand("carina.restart", () => running.restart()),
    vscode.commands.registerCommand("carina.openExample", () => openExample(context)),
    vscode.commands.registerCommand("carina.showLog", () => running.log.show(true)),
    vscode.commands.registerCommand("carina.listUnchecked", () => status.listUnchecked()),
    vscode.commands.registerCommand("carina.preview", (given?: unknown) => {
      const source = given instanceof vscode.Uri ? given : (activeSource() ?? status.source);
      if (source) preview.open(source);
      else void vscode.window.showInformationMessage("Open a saved .crn file to preview the plan of its directory.");
    }),
  );
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
