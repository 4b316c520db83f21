import { z } from "zod";
import type { Event, Requested } from "../core/events.js";
import { Fact } from "../core/facts.js";
import { say } from "../text/sentence.js";

/** One event in a task's audit trail, with what came of it. Long texts are in the blobs that facts name. */
export const TrailEntry = z.object({
  atMs: z.number(),
  type: z.string(),
  by: z.string().nullable(),
  detail: z.string(),
  facts: z.array(Fact),
});
export type TrailEntry = z.infer<typeof TrailEntry>;

export function trailEntry(event: Event | Requested, atMs: number, facts: Fact[]): TrailEntry {
  return { atMs, type: event.type, by: "by" in event ? event.by.id : null, detail: detailOf(event), facts };
}

function detailOf(event: Event | Requested): string {
  switch (event.type) {
    case "holdSettled":
      return `${event.choice.name} on hold ${event.holdId}`;
    case "suggestionPicked":
      return `question ${event.question + 1} on hold ${event.holdId}`;
    case "said":
    case "messageChanged":
      return `message ${event.messageId}`;
    case "handedOver":
      return `to ${event.to.id}`;
    case "effectStarted":
    case "effectLost":
      return `effect ${event.effectId}`;
    case "effectFinished": {
      const { result } = event;
      return `effect ${event.effectId}: ${result.type === "fault" ? say(result.fault.cause).slice(0, 500) : result.type}`;
    }
    case "threadLost":
      return say(event.cause);
    default:
      return "";
  }
}
