import { z } from "zod";
import type { Channel, Message, Person, View } from "./slack/shapes.js";

export interface Example {
  name: string;
  title: string;
  request: string;
  answer: string | null;
  /** The id of the channel that has what it needs, such as a repository, if there is one. */
  channel?: string | undefined;
}

/** Everything that one person can see. The page gets a new one after each change. */
export interface Snapshot {
  user: string;
  people: Person[];
  channels: Channel[];
  /** Oldest first, the person's ephemerals among them. */
  messages: Message[];
  /** Topmost last. */
  modals: View[];
  home?: View;
  examples: Example[];
  playback: boolean;
}

const entry = z.union([z.string(), z.array(z.string())]);
const entries = z.record(z.string(), entry);
const message = z.object({ channel: z.string(), ts: z.string() });

export const act = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("send"),
    channel: z.string(),
    threadTs: z.string().optional(),
    text: z.string().max(40_000, "A message holds at most 40,000 characters."),
    files: z.array(z.object({ name: z.string().min(1), base64: z.string() })).default([]),
  }),
  z.object({ type: z.literal("edit"), message, text: z.string().min(1).max(40_000) }),
  z.object({ type: z.literal(["remove", "shortcut"]), message }),
  z.object({ type: z.literal("invite"), channel: z.string() }),
  z.object({
    type: z.literal("operate"),
    on: z.union([message, z.literal(["home", "modal"])]),
    blockId: z.string().optional(),
    actionId: z.string().optional(),
    value: z.string().optional(),
    entry,
    entries,
  }),
  z.object({ type: z.literal("submit"), entries }),
  z.object({ type: z.literal(["closeModal", "openHome"]) }),
]);
export type Act = z.input<typeof act>;
export type ParsedAct = z.output<typeof act>;

export interface Outcome {
  /** One sentence for the person. */
  problem?: string;
  /** A modal's, by block id. */
  errors?: Record<string, string>;
  /** The moment of a command, or the timestamp of a message. */
  ts?: string;
}
