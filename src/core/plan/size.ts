import { z } from "zod";

/** Why a task that intake proposed as small gets a full task's process. */
export const RaisedFor = z.enum(["scope", "ci", "replanned", "large", "sensitive", "failedRound"]);
export type RaisedFor = z.infer<typeof RaisedFor>;

/** A small task has one step and one review, which is also the evidence for its acceptance. */
export const Size = z.discriminatedUnion("name", [
  z.object({ name: z.literal("small") }),
  /** `raisedFor` is null if intake proposed a full task. */
  z.object({ name: z.literal("full"), raisedFor: RaisedFor.nullable() }),
]);
export type Size = z.infer<typeof Size>;

export const fullSize: Size = { name: "full", raisedFor: null };
