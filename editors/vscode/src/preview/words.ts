/** Short texts for a root and for the age of its state. */

import type { Root } from "../shared/messages";
import { isBlocked } from "../shared/plan";
import { counts, plural } from "../shared/totals";

export function age(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return "less than a minute ago";
  return minutes < 120 ? `${plural(minutes, "minute")} ago` : `${plural(Math.floor(minutes / 60), "hour")} ago`;
}

export interface Outline {
  words: string;
  /** The class that colours them. */
  tone: string;
}

/** What a root's button says. "No changes" is said only of a plan that is whole and current. */
export function outlineOf({ plan, obstacles, remote, hasGaps, changesAfter = [] }: Root): Outline[] {
  if (!plan || isBlocked(plan)) return [{ words: "no plan", tone: plan ? "error" : "warning" }];
  const parts: Outline[] = counts(plan)
    .filter(({ count }) => count > 0)
    .map(({ total, sign, count }) => ({ words: `${sign}${count}`, tone: total }));
  if (plan.effects.some((effect) => effect.data_loss)) parts.push({ words: "data loss", tone: "error" });
  if (plan.errors.length > 0) parts.push({ words: plural(plan.errors.length, "error"), tone: "error" });
  if (obstacles.length > 0 || remote?.failure) parts.push({ words: "stale", tone: "warning" });
  if (changesAfter.length > 0) parts.push({ words: `changes after ${changesAfter.join(", ")}`, tone: "update" });
  return parts.length > 0 ? parts : [{ words: hasGaps ? "no known changes" : "no changes", tone: "neutral" }];
}
