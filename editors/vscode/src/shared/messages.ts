/** What the extension and the preview's page say to each other. */

import type { Location, Plan, Problem } from "./plan";

export interface View {
  /** The directory that was asked about, as a URI. */
  directory: string;
  /** The same, or for a module that of its caller. Locations are relative to it. */
  planned: string;
  /** The last plan of sources that could be understood. */
  plan?: Plan;
  /** What keeps the present sources from being planned. */
  obstacles: Problem[];
  /** Whether a newer plan is on its way. */
  pending: boolean;
}

/** A plan is large and seldom new, so it is sent only when the page does not have it. */
export type ToPage = { view: View; keepPlan: boolean };

export type FromPage = { kind: "ready" } | { kind: "reveal"; location: Location };

export function nameOf({ planned }: View): string {
  return decodeURIComponent(planned.slice(planned.lastIndexOf("/") + 1));
}
