import { z } from "zod";
import { type Decision, storeBlob } from "../kernel/decision.js";
import type { Ref } from "../kernel/ref.js";
import { draftOf } from "../step/step.js";

/** Something that people said, which binds every later call. */
export const Constraint = z.object({
  source: z.enum(["answer", "assumption", "rejection", "sendBack", "change"]),
  /** The question that this answers, or "". */
  about: z.string(),
  text: z.string(),
  by: z.string(),
  /** An answer from someone who does not decide, after the brief was approved. It overrides nothing. */
  advisory: z.boolean().default(false),
  /** An answer that was given as a file. */
  attached: z.boolean().default(false),
});
export type Constraint = z.infer<typeof Constraint>;

export function constrain(d: Decision, constraint: z.input<typeof Constraint>): Ref<Constraint> {
  const ref = storeBlob(d, { advisory: false, attached: false, ...constraint } as Constraint);
  d.task.constraints.push(ref);
  d.facts.push({ type: "constrained", constraint: ref });
  for (const draft of (d.task.stage?.steps ?? []).map(draftOf)) if (draft) draft.cacheKey = null;
  return ref;
}
