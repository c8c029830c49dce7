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
  | "state_update"
  | "entry_release"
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

/** One line of the planner's diff. Its values are text already. */
export interface DiffLine {
  mark: "plain" | "context" | "fold" | "add" | "remove" | "change";
  depth: number;
  label?: string;
  text?: string;
  old?: string;
  note?: string;
  forces_replacement?: boolean;
  is_unknown?: boolean;
}

/** A reference by which a changed attribute follows another effect. */
export interface Cause {
  attribute: string;
  /** The id of that effect. */
  effect: number;
  /** Such as "`peer` refers to `lan`, which is replaced". */
  text: string;
}

/** The `for` or `if` without `let` that made a resource whose name is a hash. */
export interface Origin {
  construct: "for" | "if";
  key: Value;
  location: Location;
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
  /** Absent from the plans of an older server. */
  diff?: DiffLine[];
  causes?: Cause[];
  /** What is lost with a resource whose type holds data, such as "its objects". */
  data_loss?: string;
  deposed?: string;
  target?: string;
  until?: string;
  import_id?: Value;
  from_name?: string;
  source?: string;
  replaces?: string[];
  origin?: Origin;
  attribute?: string;
  key?: Value;
}

export interface Problem {
  code: string;
  message: string;
  type?: string | null;
  name?: string | null;
  location: Location | null;
  /** A setting of the editor that bears on it, such as `carina.remoteState`. The page links to it. */
  setting?: string;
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

/** The paths at which a resource differs from the state, and which `ignore_changes` keeps out of the plan. */
export interface Ignored {
  type: string;
  name: string;
  paths: string[];
  location: Location | null;
}

/** The release of Carina whose rules a plan follows. */
export interface Release {
  name: string;
  title: string;
  reason: string;
}

export type Total = Exclude<Kind, "deferred_create" | "deferred_replace"> | "replace" | "deferred" | "exports";

export interface Plan {
  effects: Effect[];
  summary: Record<Total, number>;
  exports: Export[];
  export_locations: Record<string, Location | null>;
  errors: Problem[];
  warnings: Problem[];
  owed: Owed[];
  /** Absent, like `release` and `export_diffs`, from the plans of an older server. */
  ignored?: Ignored[];
  release?: Release | null;
  export_diffs?: Record<string, DiffLine[]>;
  /** In words, what the sources were compared with. */
  state: string;
  /** Present when a module was asked about: the URI of the configuration that was planned in its place. */
  directory?: string;
}

/** The sentence that says which release a plan assumed, and why. Empty if the plan does not say. */
export function assumption({ release }: Pick<Plan, "release">): string {
  return release ? `Assuming ${release.title}, since ${release.reason}.` : "";
}

/** Whether the sources could not be understood, which is usual while they are being typed. */
export function isInvalid(plan: Plan): boolean {
  return plan.errors.some((error) => error.code === "config_invalid");
}

/** Whether errors left nothing to show. Such a plan must never read as "no changes". */
export function isBlocked(plan: Plan): boolean {
  return plan.errors.length > 0 && plan.effects.length === 0;
}
