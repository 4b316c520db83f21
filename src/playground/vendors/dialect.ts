import { z } from "zod";
import type { AssistantTurn, Part, ToolCall, Turn, Usage } from "../../models/model.js";
import type { ProtocolName, VendorCall } from "./call.js";

/** A request that the vendor would turn down, unbilled. */
export class Rejection extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly type: string | null = null,
  ) {
    super(message);
  }
}

/** A run of the prompt, in the order that the vendor reads it. `marked` asks for the prefix to be cached. */
export interface Segment {
  content: unknown;
  marked: boolean;
}

export interface Prompt {
  segments: Segment[];
  /** Whether only marked prefixes are cached, or every one. */
  caching: "marked" | "automatic";
  /** How many segments before a mark the vendor looks for an earlier entry. */
  lookback: number;
}

export interface Completion {
  text: string;
  toolCalls: ToolCall[];
  ending: "done" | "cutOff" | "refusal";
  usage: Usage;
}

export type StreamEvent = Record<string, unknown> | "[DONE]";

export interface Accepted {
  call: Omit<VendorCall, "protocol" | "label" | "prompt">;
  prompt: Prompt;
  stream: boolean;
  render(completion: Completion): { body: unknown; events: StreamEvent[] };
}

/** One vendor protocol, as its server speaks it. */
export interface Dialect {
  protocol: ProtocolName;
  /** Throws a `Rejection` for anything that the vendor would refuse. */
  accept(body: unknown): Accepted;
  errorBody(rejection: Rejection): Record<string, unknown>;
  overloadEvent: StreamEvent;
  spendCap: Rejection;
}

export function need(condition: unknown, message: string): asserts condition {
  if (!condition) throw new Rejection(message);
}

export function parseBody<Schema extends z.ZodType>(schema: Schema, body: unknown): z.output<Schema> {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  throw new Rejection(result.error.issues.map((i) => `${z.core.toDotPath(i.path)}: ${i.message}`).join("; "));
}

export const Name = z.string().regex(/^[\w-]{1,64}$/);
export const JsonObject = z.record(z.string(), z.unknown());
export const ImageType = z.enum(["image/png", "image/jpeg", "image/gif", "image/webp"]);

/** All three protocols take a bare string in place of a list of one text item. */
export function listOf<Item extends z.ZodType>(item: Item, textType: string): z.ZodType<z.output<Item>[]> {
  return z.preprocess(
    (text) => (typeof text === "string" ? [{ type: textType, text }] : text),
    z.array(item),
  );
}

export function imageAt(url: string): Part {
  const [, mediaType = "", base64 = ""] = /^data:([^;]+);base64,(.+)$/.exec(url) ?? [];
  need(ImageType.safeParse(mediaType).success, "The image is not a data URL of a supported type.");
  return { type: "image", mediaType, base64 };
}

export function needUniqueNames(names: string[]): string[] {
  need(new Set(names).size === names.length, "tools: Tool names must be unique.");
  return names;
}

export const modelTurn = (text: string, toolCalls: ToolCall[]): AssistantTurn => ({
  from: "model",
  text,
  toolCalls,
  raw: null,
});

/** Joins the items of one turn, and requires each tool call to be answered once, in the very next turn. */
export function conversation(items: Turn[]): Turn[] {
  const turns: Turn[] = [];
  for (const item of items) {
    const last = turns.at(-1);
    if (last?.from === "tools" && item.from === "tools") last.results.push(...item.results);
    else if (last?.from === "model" && item.from === "model") {
      last.text += item.text;
      last.toolCalls.push(...item.toolCalls);
    } else turns.push(item);
  }
  for (const [index, turn] of [...turns, null].entries()) {
    const before = turns[index - 1];
    const calls = before?.from === "model" ? before.toolCalls.map(({ id }) => id).sort() : [];
    const results = turn?.from === "tools" ? turn.results.map(({ id }) => id).sort() : [];
    need(
      calls.join() === results.join(),
      `The tool results [${results.join()}] do not match the tool calls [${calls.join()}] before them.`,
    );
  }
  return turns;
}

/** A text as stream deltas: more than one, so that a client must join them. */
export const deltas = (text: string): string[] => text.match(/.{1,400}/gsu)?.flatMap(halves) ?? [];

function halves(text: string): string[] {
  const characters = Array.from(text);
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(""), characters.slice(middle).join("")].filter(Boolean);
}
