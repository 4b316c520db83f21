import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../core/setup-error.js";
import { LABEL_HEADER } from "../../models/adapter.js";
import { CallLabel } from "../../models/model.js";
import type { RecordedRequest, VendorAnswer, VendorCall } from "./call.js";
import { chat } from "./chat.js";
import type { JsonSchemaSupport } from "./chat-request.js";
import { complete } from "./completion.js";
import { type Accepted, type Dialect, need, Rejection, type StreamEvent } from "./dialect.js";
import { messages } from "./messages.js";
import { Meter } from "./meter.js";
import { responses } from "./responses.js";
import { withSearch } from "./search.js";

const MAX_BODY_BYTES = 32 * 2 ** 20;

export interface VendorOptions {
  port?: number | undefined;
  answer: (call: VendorCall) => VendorAnswer | Promise<VendorAnswer>;
  /** Whether to fill `requests`. On unless false. */
  record?: boolean;
  /** The only key accepted. Without it any key will do, but one must be sent. */
  apiKey?: string;
  /** How Chat Completions treats a JSON schema. Enforced unless told. */
  jsonSchema?: JsonSchemaSupport;
}

export interface VendorServer {
  port: number;
  /** The value for ANTHROPIC_BASE_URL. OPENAI_BASE_URL is this with `/v1` added. */
  url: string;
  requests: RecordedRequest[];
  close(): Promise<void>;
}

interface Exchange {
  dialect: Dialect;
  request: IncomingMessage;
  response: ServerResponse;
  record: RecordedRequest;
}

/** A stand-in for the three model APIs, on loopback, that refuses what they would refuse. */
export async function startVendorServer(options: VendorOptions): Promise<VendorServer> {
  const dialects = new Map([
    ["/v1/messages", withSearch(messages)],
    ["/v1/responses", withSearch(responses)],
    ["/v1/chat/completions", chat(options.jsonSchema ?? "enforced")],
  ]);
  const requests: RecordedRequest[] = [];
  const meter = new Meter();

  const server = createServer((request, response) => {
    const [path = ""] = (request.url ?? "").split("?");
    const record = {
      path,
      headers: request.headers,
      body: null,
      call: null,
      status: null,
      error: null,
      usage: null,
    };
    if (options.record !== false) requests.push(record);
    const dialect = request.method === "POST" ? dialects.get(path) : undefined;
    const exchange = { dialect: dialect ?? responses, request, response, record };
    if (!dialect)
      return reject(exchange, new Rejection(`POST to one of ${[...dialects.keys()].join(", ")}.`, 404));
    serve(exchange, options, meter).catch((error: unknown) => {
      reject(exchange, error instanceof Rejection ? error : new Rejection(String(error), 500));
    });
  });
  // The client must be the one to close an idle connection, or it may send on one that is closing.
  server.keepAliveTimeout = 60_000;
  try {
    await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SetupError(`Port ${options.port} cannot be used (${code}); choose another port.`);
  }

  const { port } = server.address() as AddressInfo;
  const close = async (): Promise<void> => {
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  return { port, url: `http://127.0.0.1:${port}`, requests, close };
}

async function serve(exchange: Exchange, options: VendorOptions, meter: Meter): Promise<void> {
  const { dialect, response, record } = exchange;
  const gone = new AbortController();
  response.once("close", () => gone.abort());
  const { accepted, call } = await admit(exchange, options.apiKey);
  const answer = await options.answer(call);

  const fault = "fault" in answer ? answer.fault : null;
  const refused = fault === "http" || fault === "spendCap" || fault === "hang";
  const ending = fault === "cutOff" || fault === "refusal" ? fault : "done";
  // Billed before any delay: a vendor charges for an answer that the client did not wait for.
  const completion = refused
    ? null
    : complete(answer, ending, meter.measure(call.model, accepted.prompt), call.maxOutputTokens);
  record.usage = completion?.usage ?? null;
  if (answer.delayMs) await sleep(answer.delayMs, null, { signal: gone.signal });

  if ("status" in answer) {
    if (answer.retryAfterSeconds !== undefined) response.setHeader("retry-after", answer.retryAfterSeconds);
    throw new Rejection(
      answer.message ?? STATUS_CODES[answer.status] ?? "Overloaded",
      answer.status,
      answer.type,
    );
  }
  if (fault === "spendCap") throw dialect.spendCap;
  if (fault === "overloaded" && !accepted.stream) throw new Rejection("Overloaded", 503);
  if (!completion) return;

  const { body, events } = accepted.render(completion);
  const begun = events.slice(0, Math.max(1, events.length / 2 - 1));
  record.status = 200;
  response.writeHead(200, { "content-type": accepted.stream ? "text/event-stream" : "application/json" });
  if (fault === "dropped") response.write(accepted.stream ? sse(begun) : "{", () => response.destroy());
  else if (fault === "overloaded") response.end(sse([...begun, dialect.overloadEvent]));
  else response.end(accepted.stream ? sse(events) : JSON.stringify(body));
}

async function admit(
  { dialect, request, record }: Exchange,
  onlyKey: string | undefined,
): Promise<{ accepted: Accepted; call: VendorCall }> {
  const { headers } = request;
  const anthropic = dialect.protocol === "messages";
  const bearer = /^Bearer (\S+)$/.exec(headers.authorization ?? "")?.[1];
  const key = bearer ?? (anthropic ? headers["x-api-key"] : undefined);
  if (!key) throw new Rejection("No API key was provided.", 401);
  if (onlyKey && key !== onlyKey) throw new Rejection(`Incorrect API key provided: ${String(key)}.`, 401);
  need(!anthropic || headers["anthropic-version"], "anthropic-version: header is required.");
  if (!headers["content-length"]) throw new Rejection("A Content-Length header is required.", 411);
  if (Number(headers["content-length"]) > MAX_BODY_BYTES)
    throw new Rejection("The request is over 32 MB.", 413);

  record.body = await json(request).catch(() => need(false, "The request body is not valid JSON."));
  const accepted = dialect.accept(record.body);
  const prompt = accepted.call.turns
    .flatMap((turn) => (turn.from === "user" ? turn.parts : []))
    .flatMap((part) => (part.type === "text" ? part.text : []))
    .join("\n\n");
  record.call = { ...accepted.call, protocol: dialect.protocol, label: labelIn(request), prompt };
  return { accepted, call: record.call };
}

function labelIn({ headers }: IncomingMessage): CallLabel | null {
  try {
    return CallLabel.parse(JSON.parse(decodeURIComponent(String(headers[LABEL_HEADER]))));
  } catch {
    return null;
  }
}

function reject({ dialect, response, record }: Exchange, rejection: Rejection): void {
  if (response.destroyed) return;
  record.status = rejection.status;
  record.error = rejection.message;
  response.writeHead(rejection.status, { "content-type": "application/json" });
  response.end(JSON.stringify(dialect.errorBody(rejection)));
}

function sse(events: StreamEvent[]): string {
  const frame = (event: StreamEvent): string => {
    if (typeof event === "string") return `data: ${event}\n\n`;
    return `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  };
  return events.map(frame).join("");
}
