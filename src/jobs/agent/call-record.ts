import { z } from "zod";
import { Fault } from "../../core/kernel/fault.js";
import { CallRef, type Ref, TranscriptRef } from "../../core/kernel/ref.js";
import { Spend } from "../../core/kernel/spend.js";
import { CallLabel, Usage } from "../../models/model.js";
import { Blobs } from "../../store/blobs.js";

/** One request to a model, as it is stored. */
export const CallRecord = z.object({
  label: CallLabel,
  model: z.string(),
  /** The transcript as it was sent. */
  prompt: TranscriptRef,
  /** `transcript` ends in the answer. `text` is whatever came before a fault. */
  answer: z.union([z.object({ transcript: TranscriptRef }), z.object({ fault: Fault, text: z.string() })]),
  startedAtMs: z.number(),
  durationMs: z.number(),
  /** Null when the vendor did not say, and then the cost is an estimate. In old records both are null. */
  usage: Usage.nullable(),
  cost: Spend.nullable(),
});
export type CallRecord = z.infer<typeof CallRecord>;

export function storeCall(blobs: Blobs, record: CallRecord): CallRef {
  return blobs.add<unknown>(record) as CallRef;
}

export function readCall(blobs: Blobs, ref: CallRef): Promise<CallRecord> {
  return blobs.read(ref as Ref<unknown> as Ref<CallRecord>, CallRecord);
}
