import { z } from "zod";
import { type Decision, storeBlob } from "../kernel/decision.js";
import { draftOf } from "../step/step.js";

/** Something that people said, which binds every later call. */
export const Constraint = z.object({
  source: z.enum(["answer", "assumption", "rejection", "sendBack", "change"]),
  /** The question that this answers, or "". */
  about: z.string(),
  text: z.string(),
  by: z.string(),
});
export type Constraint = z.infer<typeof Constraint>;

export function constrain(d: Decision, constraint: Constraint): void {
  const ref = storeBlob(d, constraint);
  d.task.constraints.push(ref);
  d.facts.push({ type: "constrained", constraint: ref });
  for (const draft of (d.task.stage?.steps ?? []).map(draftOf)) if (draft) draft.cacheKey = null;
}
