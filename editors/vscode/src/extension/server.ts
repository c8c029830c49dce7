/** The language server's life, and the requests that are particular to it. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  type Location,
  State,
} from "vscode-languageclient/node";

import type { CardAddress, Root } from "../shared/messages";
import type { Plan } from "../shared/plan";
import { bundledServer } from "./bundled";
import { chosenServer } from "./locate";
import { asCommand, type Listed, REFACTOR, refactor } from "./refactoring";
import { SingleUndo } from "./undo";

export interface Unchecked {
  location: Location;
  expected: string;
  reason: string;
  remedy: string;
}

/** A root as the server gives it: with its present plan, even if that has only errors. */
export type PlannedRoot = Omit<Root, "obstacles"> & { plan: Plan };

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Carina Language Server", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server has started or stopped, or when the plans that it gave may no longer hold. */
  readonly onChange = this.changed.event;
  private client?: LanguageClient;
  private starting?: Promise<void>;
  private readonly undo = new SingleUndo();
  private readonly listeners = [
    vscode.commands.registerCommand(REFACTOR, (listed: Listed) => refactor(this.running(), this.undo, listed)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("carina.server.path")) await this.restart();
    }),
  ];

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly openPreview: (directory: vscode.Uri, card?: CardAddress) => void,
  ) {}

  get state(): "running" | "starting" | "stopped" {
    if (this.client?.state === State.Running) return "running";
    return this.starting || this.client?.state === State.Starting ? "starting" : "stopped";
  }

  /** Restarts wait for each other, so that there is never a second server. */
  async restart(): Promise<void> {
    const mine = (this.starting ?? Promise.resolve())
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => void this.explain(error));
    this.starting = mine;
    this.changed.fire();
    await mine;
    if (this.starting === mine) this.starting = undefined;
    this.changed.fire();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(String(error)));
  }

  plans(directory: string, token: vscode.CancellationToken): Promise<{ roots: PlannedRoot[] }> {
    const params = { command: "carina.plans", arguments: [{ uri: directory }] };
    return this.running().sendRequest(ExecuteCommandRequest.method, params, token);
  }

  /** Has a root's remote states read again. If one has changed, `onChange` fires. */
  refreshState(root: string): Promise<Pick<Root, "remote">> {
    const params = { command: "carina.refreshState", arguments: [{ uri: root }] };
    return this.running().sendRequest(ExecuteCommandRequest.method, params);
  }

  unchecked(directory: vscode.Uri): Promise<Unchecked[]> {
    return this.running().sendRequest("carina/unchecked", { uri: directory.toString() });
  }

  dispose(): void {
    vscode.Disposable.from(...this.listeners, this.changed).dispose();
  }

  private running(): LanguageClient {
    if (this.client?.state !== State.Running) throw new Error("The language server is not running.");
    return this.client;
  }

  private async start(): Promise<void> {
    const chosen = chosenServer();
    if (chosen) {
      if (await this.launch(chosen)) return;
      await this.stop();
      void this.warnOfOtherServer(chosen);
    }
    await this.launch(await bundledServer(this.context, this.log));
  }

  /** Starts a program, and returns whether it is our server. */
  private async launch(command: string): Promise<boolean> {
    this.log.info(`Starting ${command}`);
    const executable = { command, options: { cwd: homedir() } };
    const client = new LanguageClient("carina", "Carina Language Server", executable, this.options());
    let isAnother = false;
    client.registerFeature({
      fillClientCapabilities: (capabilities) => void (capabilities.experimental = { carinaPlansStale: true }),
      preInitialize: () => void (isAnother = client.initializeResult?.serverInfo?.name !== "carina-ls"),
      initialize() {},
      getState: () => ({ kind: "static" }),
      clear() {},
    });
    client.onNotification("carina/plansStale", () => this.changed.fire());
    client.onDidChangeState(() => this.changed.fire());
    this.client = client;
    await client.start().catch((cause: unknown) => {
      // Another server may fail here on commands that its own extension has registered already.
      if (isAnother) return;
      const remedy = "Run it in a terminal to see why, or choose another with the setting carina.server.path.";
      throw new Error(`The Carina language server did not start. The log names the program. ${remedy}`, { cause });
    });
    return !isAnother;
  }

  private async warnOfOtherServer(command: string): Promise<void> {
    this.log.warn(`${command} is not carina-ls`);
    const message =
      "The program in the setting carina.server.path, or on PATH, is another language server, so the bundled " +
      "carina-ls is used. Carina's own extension has a setting of the same name. The log names the program.";
    await this.follow(await vscode.window.showWarningMessage(message, "Open Settings", "Show Log"));
  }

  private options(): LanguageClientOptions {
    return {
      documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "carina" })),
      outputChannel: this.log,
      initializationOptions: settings,
      initializationFailedHandler: () => false,
      middleware: {
        ...this.undo.middleware,
        provideCodeActions: async (document, range, context, token, next) =>
          (await next(document, range, context, token))?.map(asCommand),
        // Settings travel both ways, asked for and sent, and neither may pass by `settings`.
        workspace: {
          configuration: ({ items }) => items.map(settings),
          didChangeConfiguration: async () =>
            this.client?.sendNotification("workspace/didChangeConfiguration", { settings: { carina: settings() } }),
        },
        // The lenses ask the server for the plan as a document. Here there is something better.
        executeCommand: (command, args, next): unknown => {
          if (command !== "carina.showPlan") return next(command, args);
          const { uri, card } = args[0] as { uri: string; card?: CardAddress };
          return this.openPreview(vscode.Uri.parse(uri), card);
        },
      },
    };
  }

  private async explain(error: unknown): Promise<void> {
    const message = error instanceof Error ? error.message : String(error);
    this.log.error(message, ...(error instanceof Error && error.cause ? [error.cause] : []));
    await this.follow(await vscode.window.showErrorMessage(message, "Try Again", "Open Settings", "Show Log"));
  }

  private async follow(choice?: "Try Again" | "Open Settings" | "Show Log"): Promise<void> {
    if (choice === "Try Again") await this.restart();
    if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "carina.");
    if (choice === "Show Log") this.log.show();
  }
}

/** An untrusted project must run no plugin and no git, nor choose which buckets are read with the user's credentials. */
function settings(): object {
  const section = vscode.workspace.getConfiguration("carina");
  const ifTrusted = (name: string) => vscode.workspace.isTrusted && section.get(name);
  return {
    hints: section.get("hints"),
    remoteState: ifTrusted("remoteState"),
    plugins: ifTrusted("plugins"),
    baseRef: ifTrusted("baseRef") || "",
  };
}
