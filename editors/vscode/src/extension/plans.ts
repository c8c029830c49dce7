/** Keeps the plans that are on show up to date. The server decides when typing has paused. */

import * as vscode from "vscode";

import { nameOf, type Root, type View } from "../shared/messages";
import { isInvalid, type Problem } from "../shared/plan";
import type { Server } from "./server";

type Listener = (view: View) => void;

interface Followed {
  view: View;
  listeners: Set<Listener>;
  request?: vscode.CancellationTokenSource;
}

export class Plans implements vscode.Disposable {
  private readonly followed = new Map<string, Followed>();
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listener = server.onChange(() => this.followed.forEach((each) => void this.update(each)));
  }

  /** Calls `listener` now and at each change, until the result is disposed of. */
  follow(directory: vscode.Uri, listener: Listener): vscode.Disposable {
    const key = directory.toString();
    const known = this.followed.get(key);
    const view = { directory: key, roots: [], pending: true };
    const followed: Followed = known ?? { view, listeners: new Set() };
    this.followed.set(key, followed);
    followed.listeners.add(listener);
    if (known) listener(followed.view);
    else void this.update(followed);
    return new vscode.Disposable(() => {
      followed.listeners.delete(listener);
      if (followed.listeners.size > 0) return;
      followed.request?.cancel();
      this.followed.delete(key);
    });
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async update(followed: Followed): Promise<void> {
    followed.request?.cancel();
    const { token } = (followed.request = new vscode.CancellationTokenSource());
    const show = (news: Partial<View>) => {
      if (token.isCancellationRequested) return;
      followed.view = { ...followed.view, ...news };
      followed.listeners.forEach((listener) => listener(followed.view));
    };
    show({ pending: true });
    if (this.server.state === "starting") return;
    const { directory, roots } = followed.view;
    const last: Root = roots[0] ?? { uri: directory, name: nameOf(directory), obstacles: [] };
    try {
      const plan = await this.server.plan(vscode.Uri.parse(directory), token);
      const outcome = isInvalid(plan) ? { obstacles: plan.errors } : { plan, obstacles: [] };
      const uri = plan.directory ?? directory;
      show({ roots: [{ ...last, ...outcome, uri, name: nameOf(uri) }], pending: false });
    } catch (error) {
      show({ roots: [{ ...last, obstacles: [failure(error)] }], pending: false });
    }
  }
}

function failure(error: unknown): Problem {
  return { code: "server", message: error instanceof Error ? error.message : String(error), location: null };
}
