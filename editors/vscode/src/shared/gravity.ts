/** The order in which roots are listed. */

import type { Root } from "./messages";
import { counts, losses } from "./totals";

/** Lost data, then other losses, errors, no plan, changes, changes that wait for an upstream, and no change. */
export function worstFirst(roots: Root[]): Root[] {
  return roots.toSorted((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}

function rank({ plan, obstacles, remote, changesAfter = [] }: Root): number {
  return [
    plan?.effects.some((effect) => effect.data_loss),
    plan && losses(plan) > 0,
    obstacles.length > 0 || remote?.failure || plan?.errors.length,
    !plan,
    plan && counts(plan).some(({ count }) => count > 0),
    changesAfter.length > 0,
    true,
  ].findIndex(Boolean);
}
