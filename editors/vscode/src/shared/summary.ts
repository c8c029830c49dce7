/** The plans of a view in one line, as the status bar shows them. */

import { worstFirst } from "./gravity";
import type { Root, View } from "./messages";
import { assumption, isBlocked, type Plan, type Problem } from "./plan";
import { counts, losses, plural } from "./totals";

const MOST_NAMES = 3;

export interface Summary {
  text: string;
  tooltip: string;
  /** Whether something would be lost, or a plan has errors. */
  isAlarming: boolean;
}

export function summary({ directory, roots, pending }: View): Summary {
  const sorted = worstFirst(roots);
  const [first] = sorted;
  if (!first && pending) return { text: "Plan", tooltip: "Planning", isAlarming: false };
  if (!first) return { text: "No plan", tooltip: "No root uses this module.", isAlarming: false };
  const isAlarming = roots.some(
    ({ plan, remote }) => remote?.failure || (plan && (losses(plan) > 0 || plan.errors.length > 0)),
  );
  const tooltip = [...sorted.flatMap(sentences), "Click to open the preview."].join("\n");
  return { text: roots.length > 1 ? several(sorted) : single(first, directory), tooltip, isAlarming };
}

function single(root: Root, directory: string): string {
  const { plan, base, name } = root;
  const whose = decodeURIComponent(root.uri) === decodeURIComponent(directory) ? "" : ` of ${name}`;
  if (!plan || isBlocked(plan)) return `No plan${whose}: ${plural(problems(root).length, "error")}`;
  const errors = problems(root).length > 0 ? [plural(problems(root).length, "error")] : [];
  const signs = counted(plan).map(({ sign, count }) => `${sign}${count}`);
  const outcome = [...errors, ...signs].join(" ") || `${nothing(root)}s`;
  return `Plan${whose}${against(base)}: ${outcome}${isStale(root) ? " (stale)" : ""}`;
}

/** Each outcome once, with the roots that have it: "replace in prod; no change in dev, test". */
function several(roots: Root[]): string {
  const base = roots.every((root) => root.base) ? roots[0]?.base : undefined;
  const groups = new Map<string, { what: string; when: string; names: string[] }>();
  for (const root of roots) {
    const [what, when] = [outcome(root), once(root)];
    const group = groups.get(what + when) ?? { what, when, names: [] };
    group.names.push(root.name + (base ? "" : against(root.base)));
    groups.set(what + when, group);
  }
  const parts = [...groups.values()].map(({ what, when, names }) => `${what} in ${listed(names)}${when}`);
  return `Plan${against(base)}: ${parts.join("; ")}`;
}

function outcome(root: Root): string {
  const { plan } = root;
  if (!plan || isBlocked(plan) || isStale(root)) return "failed";
  const errors = plan.errors.length > 0 ? [plural(plan.errors.length, "error")] : [];
  const destroys = plan.summary.delete > 0 ? ["destroy"] : [];
  const replaces = losses(plan) > plan.summary.delete ? ["replace"] : [];
  const changes = counted(plan).some(({ total }) => total !== "read" && total !== "wait");
  return [...errors, ...destroys, ...replaces].join(", ") || (changes ? "change" : nothing(root));
}

function nothing({ hasGaps }: Root): string {
  return hasGaps ? "no known change" : "no change";
}

function sentences(root: Root): string[] {
  const { name, plan, base } = root;
  const errors = problems(root).map(({ message }) => `Error: ${message}`);
  if (!plan || isBlocked(plan)) return [`${name} has no plan.`, ...errors.slice(0, MOST_NAMES)];
  const totals = counted(plan).map(({ count, words }) => `${count} ${words}`);
  const outcome = `${totals.join(", ") || `${nothing(root)}s`}${once(root)}${isStale(root) ? " (stale)" : ""}`;
  return [`${name}${against(base)}: ${outcome}. ${assumption(plan)}`.trim(), ...errors.slice(0, MOST_NAMES)];
}

/** What is wrong now. The errors of a stale plan may be gone. */
function problems({ plan, obstacles, remote }: Root): Problem[] {
  if (obstacles.length > 0) return obstacles;
  return remote?.failure ? [remote.failure] : (plan?.errors ?? []);
}

function isStale({ obstacles, remote }: Root): boolean {
  return obstacles.length > 0 || remote?.failure !== undefined;
}

function counted(plan: Plan) {
  return counts(plan).filter(({ count }) => count > 0);
}

function against(base?: string): string {
  return base ? ` against ${base}` : "";
}

function once({ changesAfter = [] }: Root): string {
  return changesAfter.length > 0
    ? ` once ${listed(changesAfter)} ${changesAfter.length > 1 ? "are" : "is"} applied`
    : "";
}

function listed(names: string[]): string {
  const rest = names.length - MOST_NAMES;
  return names.slice(0, MOST_NAMES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
