import { z } from "zod";
import type { Fault } from "../core/kernel/fault.js";
import type { Meter } from "../core/kernel/meter.js";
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

/** `inputTokens` leaves out the two cached kinds, whatever the vendor's own way of counting. */
export const Usage = z.object({
  inputTokens: z.number(),
  cacheReadTokens: z.number(),
  cacheWriteTokens: z.number(),
  outputTokens: z.number(),
});
export type Usage = z.infer<typeof Usage>;

export const AssistantTurn = z.object({
  from: z.literal("model"),
  text: z.string(),
  toolCalls: z.array(ToolCall),
  /** The vendor's own content, sent back untouched on the next request. */
  raw: z.unknown(),
  /** The vendor's count for the request that gave this turn, and when that was sent. */
  counted: z.object({ usage: Usage, atMs: z.number() }).optional(),
  /** The schemas of its conversation were too complex for the vendor to enforce. */
  unenforced: z.boolean().optional(),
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

/** Usage is all zeros when the vendor refused the request unbilled, and null when nobody knows. */
export type Outcome =
  | { ok: true; turn: AssistantTurn; usage: Usage | null }
  | {
      ok: false;
      fault: Fault;
      text: string;
      usage: Usage | null;
      /** The request did not fit the model's window, so a shorter one may do. */
      tooLong: boolean;
      /** How much the server took, if it cut the prompt. */
      fitsTokens?: number;
    };

/** Without usage, `cost` is an estimate on the high side, and at most the worst case. */
export type ModelReply = Outcome & { cost: Spend };

/** What one request can cost. */
export interface Quote {
  worstCase: (outputTokens: number) => Spend;
  /** The largest allowance for output, up to the request's own, whose worst case fits. */
  outputWithin: (reserved: Spend) => number;
  meter: Meter;
}

export interface Model {
  /** `provider:id` */
  readonly name: string;
  readonly provider: string;
  readonly takesImages: boolean;
  /** How many tokens of prompt and answer it takes. Null when nobody knows. */
  readonly windowTokens: number | null;
  /** Sends exactly one request. It never throws and never hangs. */
  call(request: ModelRequest, signal: AbortSignal): Promise<ModelReply>;
  quote(request: ModelRequest): Quote;
  cost(usage: Usage): Spend;
}
