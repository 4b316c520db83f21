import type { CallLabel, Turn, Usage } from "../../models/model.js";

export type ProtocolName = "messages" | "responses" | "chat";

/** A request that passed the vendor's rules, in the same form whichever protocol brought it. */
export interface VendorCall {
  protocol: ProtocolName;
  model: string;
  /** Null when the request has no readable `x-tiller-call` header. */
  label: CallLabel | null;
  system: string;
  /** All the text of the user's turns, without tool results. */
  prompt: string;
  turns: Turn[];
  toolNames: string[];
  /** The JSON Schema that the server was asked to enforce. One given only in the system text is not seen here. */
  schema: Record<string, unknown> | null;
  maxOutputTokens: number;
}

export interface Answer {
  text?: string;
  /** An `input` that is a string is sent as it stands, so that it can be broken JSON. */
  toolCalls?: { name: string; input: unknown }[];
  delayMs?: number;
  usage?: Partial<Usage>;
}

export type InjectedFault = { delayMs?: number } & (
  | { fault: "http"; status: number; retryAfterSeconds?: number; message?: string; type?: string }
  | { fault: "spendCap" | "hang" }
  /** `dropped` breaks the connection in mid-answer; `overloaded` sends an error inside the stream. */
  | { fault: "cutOff" | "refusal" | "dropped" | "overloaded"; text?: string }
);

export type VendorAnswer = Answer | InjectedFault;

export interface RecordedRequest {
  path: string;
  headers: Record<string, string | string[] | undefined>;
  body: unknown;
  /** Null when the vendor's rules refused the request. */
  call: VendorCall | null;
  /** Null until a response begins. */
  status: number | null;
  /** The message of an error response. */
  error: string | null;
  /** What the vendor would bill. Null when it would bill nothing. */
  usage: Usage | null;
}
