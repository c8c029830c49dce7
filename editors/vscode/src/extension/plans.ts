/** Keeps the plans that are on show up to date. The server decides when typing has paused. */

import * as vscode from "vscode";

import { nameOf, type Root, type View } from "../shared/messages";
import { isInvalid, type Problem } from "../shared/plan";
import type { PlannedRoot, Server } from "./server";
import { directoryOf } from "./sources";

type Listener = (view: View) => void;

interface Followed {
  /** A file or a directory. A file that is linked into other directories reaches more roots than its own does. */
  target: string;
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
  follow(target: vscode.Uri, listener: Listener): vscode.Disposable {
    const key = target.toString();
    const known = this.followed.get(key);
    const directory = (target.path.endsWith(".crn") ? directoryOf(target) : target).toString();
    const sibling = [...this.followed.values()].find(({ view }) => view.directory === directory);
    const view = sibling?.view ?? { directory, roots: [], pending: true };
    const followed: Followed = known ?? { target: key, view, listeners: new Set() };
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

  /** Asks for a root's remote states again. If they have changed, new plans follow. */
  async refresh(uri: string): Promise<void> {
    const { remote } = await this.server.refreshState(uri);
    for (const followed of this.followed.values()) {
      publish(followed, { roots: followed.view.roots.map((root) => (root.uri === uri ? { ...root, remote } : root)) });
    }
  }

  dispose(): void {
    this.listener.dispose();
  }

  private async update(followed: Followed): Promise<void> {
    followed.request?.cancel();
    const { token } = (followed.request = new vscode.CancellationTokenSource());
    const show = (news: Partial<View>) => {
      if (!token.isCancellationRequested) publish(followed, news);
    };
    show({ pending: true });
    if (this.server.state === "starting") return;
    const { directory, roots: last } = followed.view;
    try {
      const { roots } = await this.server.plans(followed.target, token);
      show({
        roots: roots.map((root) =>
          shown(
            root,
            last.find(({ uri }) => uri === root.uri),
          ),
        ),
        pending: false,
      });
    } catch (error) {
      const roots = last.length > 0 ? last : [{ uri: directory, name: nameOf(directory) }];
      show({ roots: roots.map((root) => ({ ...root, obstacles: [failure(error)] })), pending: false });
    }
  }
}

function publish(followed: Followed, news: Partial<View>): void {
  followed.view = { ...followed.view, ...news };
  followed.listeners.forEach((listener) => listener(followed.view));
}

/** A root keeps its last plan while its sources cannot be understood or its remote state cannot be read. */
function shown(root: PlannedRoot, last?: Root): Root {
  const { plan, remote } = root;
  const kept = last?.base === root.base ? last?.plan : undefined;
  if (isInvalid(plan)) return { ...root, plan: kept, obstacles: plan.errors };
  if (remote?.failure && kept) return { ...root, plan: kept, obstacles: [] };
  return { ...root, plan: { ...plan, errors: plan.errors.map(withTrust) }, obstacles: [] };
}

/** No setting helps in an untrusted workspace. */
function withTrust(problem: Problem): Problem {
  if (vscode.workspace.isTrusted || !problem.setting) return problem;
  return { ...problem, message: `${problem.message}. Until you trust this workspace, neither that nor git is used.` };
}

function failure(error: unknown): Problem {
  return { code: "server", message: error instanceof Error ? error.message : String(error), location: null };
}
