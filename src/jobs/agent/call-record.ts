import { z } from "zod";
import { Fault } from "../../core/kernel/fault.js";
import { Ref } from "../../core/kernel/ref.js";
import { Spend } from "../../core/kernel/spend.js";
import { CallLabel, Usage } from "../../models/model.js";

/** One request to a model, as it is filed. */
export const CallRecord = z.object({
  label: CallLabel,
  model: z.string(),
  /** The transcript as it was sent. */
  prompt: Ref,
  /** `transcript` ends in the answer. `text` is whatever came before a fault. */
  answer: z.union([z.object({ transcript: Ref }), z.object({ fault: Fault, text: z.string() })]),
  startedAtMs: z.number(),
  durationMs: z.number(),
  /** Both null when the vendor did not say, and then the reservation was charged. */
  usage: Usage.nullable(),
  cost: Spend.nullable(),
});
export type CallRecord = z.infer<typeof CallRecord>;
