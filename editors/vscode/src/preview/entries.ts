/** A plan as a list of what happens to each resource, the gravest first. */

import type { Effect, Kind } from "../shared/plan";

export type Tone = "delete" | "replace" | "update" | "create" | "neutral";

export interface Action {
  verb: string;
  sign: string;
  tone: Tone;
}

export const ACTIONS: Record<Kind, Action> = {
  delete: { verb: "destroy", sign: "−", tone: "delete" },
  deferred_replace: { verb: "replace later", sign: "+/−", tone: "replace" },
  update: { verb: "change", sign: "~", tone: "update" },
  create: { verb: "add", sign: "+", tone: "create" },
  deferred_create: { verb: "add later", sign: "+", tone: "create" },
  import: { verb: "import", sign: "<-", tone: "neutral" },
  remove: { verb: "forget", sign: "×", tone: "neutral" },
  move: { verb: "move", sign: "->", tone: "neutral" },
  state_update: { verb: "update state", sign: "≈", tone: "neutral" },
  entry_release: { verb: "release", sign: "!", tone: "neutral" },
  read: { verb: "read", sign: "<=", tone: "neutral" },
  wait: { verb: "wait", sign: ">", tone: "neutral" },
};

const GRAVITY: Tone[] = ["delete", "replace", "update", "create", "neutral"];

export interface Entry {
  /** The same from one plan to the next, unlike an effect's id. */
  key: string;
  action: Action;
  /** For a replacement, the half that creates. */
  effect: Effect;
  /** That effect, with the other half of a replacement and the move that comes with a change. */
  steps: Effect[];
}

export function entriesOf(effects: Effect[]): Entry[] {
  const address = ({ type, name }: Effect) => `${type} ${name}`;
  const changed = new Map(effects.filter(isChange).map((effect) => [address(effect), [effect]]));
  const seen = new Map<string, number>();
  const entries: Entry[] = [];
  for (const effect of effects) {
    const steps = changed.get(address(effect));
    if (steps && (effect.kind === "move" || (effect.kind === "delete" && effect.replacement))) {
      steps.push(effect);
      continue;
    }
    const count = (seen.get(address(effect)) ?? 0) + 1;
    seen.set(address(effect), count);
    const key = `${address(effect)} ${count}`;
    entries.push({ key, action: actionOf(effect), effect, steps: steps?.[0] === effect ? steps : [effect] });
  }
  return entries.sort((a, b) => gravity(a) - gravity(b) || compare(a.effect, b.effect));
}

function isChange({ kind, replacement }: Effect): boolean {
  return kind === "update" || kind === "state_update" || (kind === "create" && replacement !== null);
}

function actionOf({ kind, replacement }: Effect): Action {
  if (!replacement) return ACTIONS[kind];
  return { verb: "replace", sign: replacement.strategy === "create_before_destroy" ? "+/−" : "−/+", tone: "replace" };
}

/** The action of one step, where a replacement is two. */
export function stepOf({ kind, replacement }: Effect): Action {
  if (!replacement) return ACTIONS[kind];
  return { verb: kind === "create" ? "add new" : "destroy old", sign: "±", tone: "replace" };
}

function gravity({ action, effect }: Entry): number {
  return effect.data_loss ? -1 : GRAVITY.indexOf(action.tone);
}

const NATURAL = new Intl.Collator("en", { numeric: true });

function compare(a: Effect, b: Effect): number {
  const [first, second] = [a.location, b.location];
  const byPlace = NATURAL.compare(first?.file ?? "", second?.file ?? "") || (first?.line ?? 0) - (second?.line ?? 0);
  return byPlace || NATURAL.compare(a.name, b.name);
}

export function movedFrom({ steps }: Entry): string | undefined {
  return steps.find(({ kind }) => kind === "move")?.from_name;
}

/** The entries that have every word of the filter in their action, name, type, file or shown values. */
export function matching(entries: Entry[], filter: string): Entry[] {
  const words = filter.toLowerCase().split(" ").filter(Boolean);
  if (words.length === 0) return entries;
  return entries.filter((entry) => {
    const { name, type, location, diff = [] } = entry.effect;
    const values = diff.flatMap(({ mark, label, old, text }) => (mark === "fold" ? [] : [label, old, text]));
    const text = [entry.action.verb, name, movedFrom(entry), type, location?.file, ...values].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
