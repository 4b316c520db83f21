import type { Fault } from "../core/kernel/fault.js";
import type { AssistantTurn, ModelRequest, Part, Turn, Usage } from "./model.js";

/** Where a provider is reached. The setting names let a fault tell the operator what to change. */
export interface Endpoint {
  provider: string;
  baseUrl: string;
  urlSetting: string;
  apiKey: string | null;
  keySetting: string;
}

export const efforts = ["none", "minimal", "low", "medium", "high", "xhigh", "max"] as const;

export interface Target {
  endpoint: Endpoint;
  id: string;
  effort?: (typeof efforts)[number] | undefined;
  temperature?: number | undefined;
}

/** What an SDK is handed for one request. */
export interface Wire {
  fetch: typeof fetch;
  signal: AbortSignal;
  headers: Record<string, string>;
  /** Told the prompt's count, if the stream opens with it. */
  onPrompt?: (usage: Usage) => void;
}

/** Why a reply that arrived whole is still no answer. */
export type Ending = "cutOff" | "refused" | "tooLong" | "offSchema" | "interrupted" | { unknown: string };

export interface Received {
  turn: AssistantTurn;
  usage: Usage | null;
  ending: Ending | null;
  /** The window that the server says it had. */
  windowTokens?: number | null;
}

/** The part of an adapter that differs by vendor. `adapter.ts` makes a `Model` of it. */
export interface Protocol<Body> {
  body(request: ModelRequest): Body;
  /** Throws whatever the SDK throws. */
  send(body: Body, wire: Wire): Promise<Received>;
  /** Given a server's complaint about a body, may leave that part out of later ones. The fault asks for a retry. */
  adapt?(body: Body, complaint: string, request: ModelRequest): Fault | null;
  /** Told when a whole answer does not have the shape that was asked for. */
  schemaIgnored?(): void;
}

/** `raw` names its writer, since a task can outlive a change of model and one vendor cannot read another's. */
export function rawContent(target: Target, content: unknown): unknown {
  return { model: modelName(target), content };
}

/** What `rawContent` was given, if this same model wrote the turn. */
export function ownContent(target: Target, { raw }: AssistantTurn): unknown {
  const tagged = typeof raw === "object" && raw !== null && "model" in raw && "content" in raw;
  return tagged && raw.model === modelName(target) ? raw.content : undefined;
}

/** Servers parse the tool calls that they are sent back, and refuse the whole request over a broken one. */
export function sendableInput(input: string): string {
  try {
    JSON.parse(input);
    return input;
  } catch {
    return "{}";
  }
}

/** Vendors allow four cache marks. One goes to the system text and one to the end of a tool loop. */
export function partsToCache(turns: Turn[]): Part[] {
  const parts = turns.flatMap((turn) => (turn.from === "user" ? turn.parts : []));
  return parts.filter((part) => part.type === "text" && part.stable).slice(-2);
}

export const modelName = (target: Target): string => `${target.endpoint.provider}:${target.id}`;
