/** A plan's totals, in signs and words. */

import type { Plan, Total } from "./plan";

export interface Count {
  total: Total;
  sign: string;
  words: string;
  count: number;
}

const TOTALS: [Total, sign: string, words: string][] = [
  ["create", "+", "to add"],
  ["update", "~", "to change"],
  ["replace", "±", "to replace"],
  ["delete", "−", "to destroy"],
  ["read", "<=", "to read"],
  ["import", "<-", "to import"],
  ["remove", "×", "to forget"],
  ["move", "->", "to move"],
  ["state_update", "≈", "to update in the state only"],
  ["entry_release", "!", "to release"],
  ["wait", ">", "to wait for"],
  ["deferred", "…", "deferred"],
  ["exports", "=", "in exports"],
];

export function counts(plan: Plan): Count[] {
  return TOTALS.map(([total, sign, words]) => ({ total, sign, words, count: plan.summary[total] }));
}

/** How many resources would cease to exist. */
export function losses(plan: Plan): number {
  const absorbed = plan.effects.reduce((sum, effect) => sum + (effect.replaces?.length ?? 0), 0);
  return plan.summary.replace + plan.summary.delete + absorbed;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
