import { z } from "zod";
import { Text } from "../text/sentence.js";
import { Browsed } from "./browsed.js";
import { CallEnding, OutsideCall } from "./kernel/outside-call.js";
import { Action, Delivery } from "./deliver/delivery.js";
import { Citation } from "./evidence/citation.js";
import { Closure, Hold } from "./hold.js";
import { type Ref, refTo } from "./kernel/ref.js";
import type { StepSpecs } from "./plan/plan.js";
import { FileNotices, Unreadable } from "./thread/material.js";

/** Something final for the thread to show. Posts are stored as blobs, and the task keeps only their ids. */
export const Post = z.discriminatedUnion("kind", [
  /** It has its hold's id, so it takes the place of that hold's card. */
  z.object({ kind: z.literal("closedHold"), hold: Hold, closure: Closure, atMs: z.number() }),
  z.object({
    kind: z.literal("reply"),
    text: z.string(),
    citations: z.array(Citation).default([]),
    /** It answers a question, and is labelled as an answer is. */
    unreviewed: z.boolean().default(false),
    browsed: Browsed.optional(),
  }),
  z.object({ kind: z.literal("unanswered"), by: z.string(), cause: Text }),
  /** This person tried to decide in words. */
  z.object({ kind: z.literal("hint"), person: z.string() }),
  /** A click waits for replies that cannot be read. */
  z.object({ kind: z.literal("repliesUnread"), holdId: z.number(), by: z.string() }),
  z.object({ kind: z.literal("reaction"), message: z.string() }),
  z.object({ kind: z.literal("dispute"), decider: z.string(), question: z.number(), positions: z.string() }),
  z.object({
    kind: z.literal("steered"),
    by: z.string(),
    constraint: z.string(),
    alters: z.enum(["nothing", "plan", "brief"]),
  }),
  /** A change that someone asked for who may not decide. */
  z.object({ kind: z.literal("proposal"), by: z.string(), decider: z.string(), constraint: z.string() }),
  z.object({
    kind: z.literal("unreadable"),
    files: z.array(Unreadable),
    asAnswer: z.boolean().default(false),
  }),
  z.object({ kind: z.literal("fileNotices"), files: z.array(FileNotices) }),

  z.object({ kind: z.literal("growth"), reason: z.string(), spec: refTo<StepSpecs>() }),
  z.object({ kind: z.literal("barred"), step: z.string(), command: z.string() }),
  /** A vendor keeps failing, and is tried again for this many hours. */
  z.object({ kind: z.literal("outage"), cause: Text, hours: z.number() }),
  z.object({ kind: z.literal("reminder"), holdId: z.number(), decider: z.string() }),
  z.object({ kind: z.literal("expired"), decider: z.string() }),
  z.object({ kind: z.literal("handedOver"), by: z.string(), to: z.string() }),
  z.object({
    kind: z.literal("acted"),
    action: Action,
    outcome: z.enum(["succeeded", "failed", "unknown"]),
    detail: Text,
    url: z.string().nullable(),
  }),
  CallEnding.extend({ kind: z.literal("called"), call: OutsideCall }),
  /** Something about the task's branch or pull request. `url` may be "". */
  z.object({ kind: z.literal("repositoryNews"), text: Text, url: z.string() }),
  z.object({ kind: z.literal("cancelled"), by: z.string(), delivery: Delivery }),
]);
export type Post = z.infer<typeof Post>;

export function postRef(id: number): Ref<Post> {
  return `p${id}` as Ref<Post>;
}
