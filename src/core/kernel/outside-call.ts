import { z } from "zod";
import { Text } from "../../text/sentence.js";
import { TextRef } from "./ref.js";

/** A call to a connection's tool that is not listed as read-only. */
export const OutsideCall = z.object({
  connection: z.string(),
  tool: z.string(),
  /** The JSON that the card shows and the server gets. The blob is named by its content, so equal calls have equal refs. */
  arguments: TextRef,
});
export type OutsideCall = z.infer<typeof OutsideCall>;

/** `failed` is only for a call that was never sent, or that the server said had failed. */
export const CallEnding = z.object({
  outcome: z.enum(["succeeded", "failed", "unknown", "declined"]),
  /** What the server answered. */
  output: TextRef.nullable(),
  /** Why there is no answer. */
  cause: Text.nullable(),
});
export type CallEnding = z.infer<typeof CallEnding>;

export const PastCall = CallEnding.extend({
  call: OutsideCall,
  /** Names the step within the whole task, where a step's id may come again in another plan. */
  stepKey: z.string(),
  /** How many requests the task had then. */
  request: z.number(),
});
export type PastCall = z.infer<typeof PastCall>;

export function isSameTool(a: OutsideCall, b: OutsideCall): boolean {
  return a.connection === b.connection && a.tool === b.tool;
}
