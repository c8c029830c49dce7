/** What the extension and the preview's page say to each other. */

import type { Location, Plan, Problem } from "./plan";

/** What is known of the plan of one configuration. */
export interface Root {
  /** Its directory, as a URI. The locations of its plan and problems are relative to this. */
  uri: string;
  /** The shortest path that tells it from the other roots. */
  name: string;
  /** The last plan of sources that could be understood. */
  plan?: Plan;
  /** What keeps the present sources from being planned. */
  obstacles: Problem[];
  /** The git ref that the plan compares with, if it does so in place of a state. */
  base?: string;
  /** Present if the plan reads remote state. */
  remote?: RemoteState;
  /** The names of the upstream roots whose apply will change this one. */
  changesAfter?: string[];
  /** Whether a warning says that something could not be compared. */
  hasGaps?: boolean;
}

export interface RemoteState {
  /** When the backend last confirmed the state, in milliseconds since 1970. Absent if it never has. */
  readAt?: number;
  /** Why the last attempt failed, if it did. */
  failure?: Problem;
}

export interface View {
  /** The directory that was asked about, as a URI. */
  directory: string;
  /** That directory, or for a module every root that uses it, and their consumers. The page puts the worst first. */
  roots: Root[];
  /** Whether a newer plan is on its way. */
  pending: boolean;
}

/** A resource's card. Without `root`, the first card of that name in any root. */
export interface CardAddress {
  root?: string;
  type: string;
  name: string;
}

export type ToPage =
  /** A plan is large and seldom new, so the roots whose URIs are in `kept` come without the one that the page has. */
  | { kind: "view"; view: View; kept: string[] }
  /** Scrolls to a card and selects it, as soon as the page has it. */
  | { kind: "show"; card: CardAddress };

export type FromPage =
  | { kind: "ready" }
  | { kind: "reveal"; root: string; location: Location }
  /** The user has pressed Refresh or Retry. */
  | { kind: "refresh"; root: string }
  /** The user wants a `removed` block for a resource that is no longer declared. */
  | { kind: "keep"; root: string; type: string; name: string }
  | { kind: "openSetting"; setting: string };

/** What the page keeps when the window is reloaded. */
export interface PageState {
  directory: string;
  /** The URI of the root that the user chose. Absent for all roots. */
  chosen?: string;
}

/** The last part of a directory's URI. */
export function nameOf(directory: string): string {
  return decodeURIComponent(directory.slice(directory.lastIndexOf("/") + 1));
}
