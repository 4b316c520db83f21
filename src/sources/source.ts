import type { z } from "zod";
import type { Handlers } from "../runtime/work.js";
import type { RecordChange } from "../store/store.js";
import type { SourceInput } from "./arrival.js";
import type { Handled, Handling } from "./handling.js";

/** Turns outside happenings into inputs in the inbox, and later each input into an event of a task. */
export interface Source<Input extends SourceInput = SourceInput> {
  /** Stored with each of its inputs, so it cannot change without a migration. */
  name: string;
  /** Every stored input is parsed with this before it is handled. */
  input: z.ZodType<Input>;
  /** Ends in `startTask`, `applyToTask` or `finish`, or returns a failure for the inbox to retry. */
  handle(handling: Handling, input: Input): Promise<Handled>;
  /** Its own due work, such as a poll. */
  handlers: Handlers;
  /** What to commit when the inbox forgets these keys, of any source, and can no longer see a repeat. */
  beforeExpiry?(keys: string[]): Promise<RecordChange[]>;
  /** Called before any due work runs. A `SetupError` stops start-up. */
  start?(): Promise<void>;
  stop?(): Promise<void>;
}
