/** A plan as a list of what happens to each resource, the gravest first. */

import type { Effect, Kind, Value } from "../shared/plan";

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
}

export function entriesOf(effects: Effect[]): Entry[] {
  const seen = new Map<string, number>();
  return effects
    .filter((effect) => !(effect.replacement && effect.kind === "delete"))
    .map((effect) => {
      const action = actionOf(effect);
      const name = `${effect.type} ${effect.name} ${action.verb}`;
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return { key: `${name} ${seen.get(name)}`, action, effect };
    })
    .sort((a, b) => GRAVITY.indexOf(a.action.tone) - GRAVITY.indexOf(b.action.tone) || compare(a.effect, b.effect));
}

export function actionOf({ kind, replacement }: Effect): Action {
  if (!replacement || kind !== "create") return ACTIONS[kind];
  return { verb: "replace", sign: replacement.strategy === "create_before_destroy" ? "+/−" : "−/+", tone: "replace" };
}

function compare(a: Effect, b: Effect): number {
  const [first, second] = [a.location, b.location];
  const byPlace = (first?.file ?? "").localeCompare(second?.file ?? "") || (first?.line ?? 0) - (second?.line ?? 0);
  return byPlace || a.name.localeCompare(b.name, "en", { numeric: true });
}

export interface Row {
  /** Such as `tags.Name`. */
  path: string;
  attribute: string;
  from?: Value;
  to?: Value;
}

/** The values that an effect sets or loses. Of a map that changes, only the keys that change. */
export function rowsOf({ kind, attributes = {}, changes }: Effect): Row[] {
  const side = kind === "delete" ? "from" : "to";
  const rows: Row[] = changes
    ? Object.entries(changes).map(([name, change]) => ({ path: name, attribute: name, ...change }))
    : Object.entries(attributes).map(([name, value]) => ({ path: name, attribute: name, [side]: value }));
  return rows.flatMap(descend).sort((a, b) => a.path.localeCompare(b.path));
}

function descend(row: Row): Row[] {
  const [from, to] = [row.from === undefined ? {} : row.from, row.to === undefined ? {} : row.to];
  if (!isMap(from) || !isMap(to)) return [row];
  const [old, fresh] = [new Map(Object.entries(from)), new Map(Object.entries(to))];
  const inner = [...new Set([...old.keys(), ...fresh.keys()])]
    .map((key) => ({ ...row, path: `${row.path}.${keyOf(key)}`, from: old.get(key), to: fresh.get(key) }))
    .filter((each) => mayDiffer(each.from, each.to));
  return inner.length > 0 ? inner.flatMap(descend) : [row];
}

/** Two secrets look alike whatever they hold. */
function mayDiffer(from?: Value, to?: Value): boolean {
  const text = JSON.stringify(from);
  return text !== JSON.stringify(to) || text.includes('"$secret":true');
}

export function isMap(value: Value): value is Record<string, Value> {
  return isObject(value) && !("$unknown" in value) && !("$secret" in value);
}

export function isObject(value: Value): value is Record<string, Value> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The plan doubles a leading `$` to keep users' keys apart from its own markers. */
export function keyOf(key: string): string {
  return key.replace(/^\$/, "");
}
