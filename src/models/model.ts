import { z } from "zod";
import type { Fault } from "../core/kernel/fault.js";
import type { Spend } from "../core/kernel/spend.js";

export const ToolCall = z.object({
  id: z.string(),
  name: z.string(),
  /** JSON text as the model wrote it, which may not parse. */
  input: z.string(),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const Part = z.discriminatedUnion("type", [
  /** `stable` ends a prefix that other calls share, and that is worth caching. */
  z.object({ type: z.literal("text"), text: z.string(), stable: z.boolean().optional() }),
  z.object({ type: z.literal("image"), mediaType: z.string(), base64: z.string() }),
]);
export type Part = z.infer<typeof Part>;

export const AssistantTurn = z.object({
  from: z.literal("model"),
  text: z.string(),
  toolCalls: z.array(ToolCall),
  /** The vendor's own content, sent back untouched on the next request. */
  raw: z.unknown(),
});
export type AssistantTurn = z.infer<typeof AssistantTurn>;

export const Turn = z.discriminatedUnion("from", [
  z.object({ from: z.literal("user"), parts: z.array(Part) }),
  AssistantTurn,
  z.object({
    from: z.literal("tools"),
    results: z.array(z.object({ id: z.string(), output: z.string(), failed: z.boolean() })),
  }),
]);
export type Turn = z.infer<typeof Turn>;

/** Where in a task a call stands. It travels in the `x-tiller-call` header, and playback goes by it. */
export const CallLabel = z.object({
  task: z.string(),
  role: z.string(),
  /** A stage's name, or "" before the route. */
  stage: z.string(),
  /** A step's id, or "". */
  step: z.string(),
  round: z.number(),
  turn: z.number(),
});
export type CallLabel = z.infer<typeof CallLabel>;

export interface ModelRequest {
  system: string;
  turns: Turn[];
  /** `schema` is a JSON schema. With `strict` the vendor enforces it, and refuses one that it cannot enforce. */
  tools: { name: string; description: string; schema: Record<string, unknown>; strict: boolean }[];
  /** The shape of the final answer, if it is JSON. */
  output: { name: string; schema: z.ZodType } | null;
  maxOutputTokens: number;
  label: CallLabel;
}

/** `inputTokens` leaves out the two cached kinds, whatever the vendor's own way of counting. */
export const Usage = z.object({
  inputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  outputTokens: z.number(),
});
export type Usage = z.infer<typeof Usage>;

/** Usage is all zeros when the vendor refused the request unbilled, and null when nobody knows. */
export type ModelReply =
  | { ok: true; turn: AssistantTurn; usage: Usage | null }
  /** `tooLong` means that the request did not fit the model's window, so a shorter one may do. */
  | { ok: false; fault: Fault; text: string; usage: Usage | null; tooLong: boolean };

export interface Model {
  /** `provider:id` */
  readonly name: string;
  readonly provider: string;
  readonly takesImages: boolean;
  /** How many tokens of prompt and answer it takes. Null when nobody knows. */
  readonly windowTokens: number | null;
  /** Sends exactly one request. It never throws and never hangs. */
  call(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
  /** The most that this request can cost. */
  worstCase(request: ModelRequest): Spend;
  cost(usage: Usage): Spend;
}
