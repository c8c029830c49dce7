/** How one resource's steps stand to the others: in the order of execution, and by cause. */

import type { Effect } from "../shared/plan";
import type { Entry } from "./entries";

export interface Relations {
  waitsFor: Effect[];
  /** For a replacement, what has to be done before the old resource is destroyed. */
  destroyedAfter: Effect[];
  waitedForBy: Effect[];
  /** What it follows from, the furthest first, and then itself. Empty if it follows from nothing. */
  chain: Effect[];
}

export function relationsOf({ effect, steps }: Entry, effects: Effect[]): Relations {
  const byId = new Map(effects.map((each) => [each.id, each]));
  const own = new Set(steps.map(({ id }) => id));
  const before = (some: Effect[]) =>
    [...new Set(some.flatMap(({ after }) => after))].filter((id) => !own.has(id)).flatMap((id) => byId.get(id) ?? []);
  const old = steps.filter(({ kind, replacement }) => kind === "delete" && replacement);
  // A set's iteration also visits what is added meanwhile.
  const causes = new Set([effect]);
  for (const each of causes) for (const cause of each.causes ?? []) causes.add(byId.get(cause.effect) ?? each);
  return {
    waitsFor: before(steps.filter((step) => !old.includes(step))),
    destroyedAfter: before(old),
    waitedForBy: effects.filter(({ id, after }) => !own.has(id) && after.some((other) => own.has(other))),
    chain: causes.size > 1 ? [...causes].reverse() : [],
  };
}
