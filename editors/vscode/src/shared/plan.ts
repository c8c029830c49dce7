/** The JSON plan, as the server's command `carina.plan` returns it. */

export type Value = null | boolean | number | string | Value[] | { [key: string]: Value };

/** The file is relative to the planned directory. Lines and columns count from 1. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

export type Kind =
  | "read"
  | "create"
  | "update"
  | "delete"
  | "wait"
  | "import"
  | "remove"
  | "move"
  | "deferred_create"
  | "deferred_replace";

export interface Replacement {
  group: number;
  strategy: "delete_before_create" | "create_before_destroy";
  forced_by: string[];
  temporary_name: { attribute: string; original: string; temporary: string } | null;
}

export interface Change {
  from?: Value;
  to?: Value;
}

export interface Effect {
  id: number;
  kind: Kind;
  type: string;
  name: string;
  after: number[];
  replacement: Replacement | null;
  location: Location | null;
  attributes?: Record<string, Value>;
  changes?: Record<string, Change>;
  deposed?: string;
  target?: string;
  until?: string;
  import_id?: Value;
  from_name?: string;
  source?: string;
  replaces?: string[];
}

export interface Problem {
  code: string;
  message: string;
  location: Location | null;
}

export interface Export {
  name: string;
  action: string;
  value?: Value;
  old?: Value;
}

export interface Owed {
  value: string;
  expected: string;
  reason: string;
  location: Location | null;
}

export type Total =
  "read" | "import" | "create" | "update" | "replace" | "delete" | "remove" | "move" | "wait" | "deferred" | "exports";

export interface Plan {
  effects: Effect[];
  summary: Record<Total, number>;
  exports: Export[];
  export_locations: Record<string, Location | null>;
  errors: Problem[];
  warnings: Problem[];
  owed: Owed[];
  /** In words, what the sources were compared with. */
  state: string;
  /** Present when a module was asked about: the URI of the configuration that was planned in its place. */
  directory?: string;
}

/** Whether the sources could not be understood, which is usual while they are being typed. */
export function isInvalid(plan: Plan): boolean {
  return plan.errors.some((error) => error.code === "config_invalid");
}

/** Whether errors left nothing to show. Such a plan must never read as "no changes". */
export function isBlocked(plan: Plan): boolean {
  return plan.errors.length > 0 && plan.effects.length === 0;
}
