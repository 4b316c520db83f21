import type { IndexChange } from "../store.js";

/**
 * Data as an earlier format held it. Steps must not use today's schemas or types: those move on, and
 * a step has to do the same thing for as long as it exists.
 */
// oxlint-disable-next-line typescript/no-explicit-any
export type Json = any;

/** One record with all that it owns. Steps change it in place, and it is stored as one change. */
export interface OldRecord {
  /** Changing it moves the record. A record that owns blobs cannot move. */
  key: string;
  /** Undefined deletes the record. */
  value: Json;
  trail: Json[];
  /** By name, without files' contents. A blob keeps its name when it changes, so references hold. */
  blobs: Map<string, Json>;
  /** Index entries stay as they are, apart from the changes that are pushed here. */
  indexes: IndexChange[];
}

/** One area's change. Each function is called once for each thing, and changes it in place. */
export interface Step {
  task?(task: Json, record: OldRecord): void;
  /** Each of a task's posts, shown or not. */
  post?(post: Json, record: OldRecord): void;
  /** Each of a task's other blobs that is an object or a list. Tell its kind by its fields. */
  blob?(blob: Json, record: OldRecord): void;
  trailEntry?(entry: Json, record: OldRecord): void;
  /** Records other than tasks, by how their keys start, such as `sent/`. */
  records?: Record<string, (value: Json, record: OldRecord) => void>;
}

export function applyStep(step: Step, record: OldRecord): void {
  for (const [start, change] of Object.entries(step.records ?? {}))
    if (record.key.startsWith(start) && record.value !== undefined) change(record.value, record);
  if (!record.key.startsWith("task/")) return;
  // Listed first, so that a blob which the step adds is not taken for an old one.
  const blobs = [...record.blobs];
  step.task?.(record.value, record);
  for (const [name, blob] of blobs) {
    if (/^p\d+$/.test(name)) step.post?.(blob, record);
    else if (typeof blob === "object" && blob !== null) step.blob?.(blob, record);
  }
  for (const entry of record.trail) step.trailEntry?.(entry, record);
}
