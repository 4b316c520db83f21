import type { IncomingMessage, ServerResponse } from "node:http";
import { chatMethods } from "./chat-methods.js";
import { directoryMethods } from "./directory-methods.js";
import { fileMethods } from "./files.js";
import { bearerOf, jsonOf, sendJson } from "./http.js";
import type { Answer, Parts } from "./method.js";
import type { CallFault } from "./options.js";
import type { Json } from "./shapes.js";
import { refuse } from "./validate.js";
import { viewMethods } from "./view-methods.js";

/** One request from the app. A post to a response_url has the method "response_url". */
export interface Call {
  method: string;
  /** As sent, so `blocks` and `view` are usually JSON in a string. */
  args: Json;
  atMs: number;
  /** Slack's error code; absent when the call took effect. */
  error?: string;
  messages?: string[];
  fault?: CallFault;
}

const METHODS = new Map(
  Object.entries({ ...chatMethods, ...directoryMethods, ...viewMethods, ...fileMethods }),
);

/** How many calls may come at once, where that is not a minute's allowance. */
const BURSTS: Record<string, number> = { "chat.postMessage": 5, "apps.connections.open": 10 };

function argsOf(request: IncomingMessage, url: URL, body: string): Json {
  if (request.headers["content-type"]?.startsWith("application/json")) return { ...(jsonOf(body) as Json) };
  return Object.fromEntries([...url.searchParams, ...new URLSearchParams(body)]);
}

/** What every method has in common: tokens, scopes, rate limits, faults and the record. */
export class WebApi {
  readonly calls: Call[] = [];
  readonly #recentMs = new Map<string, number[]>();

  constructor(private readonly parts: Parts) {}

  serve(request: IncomingMessage, url: URL, body: string, response: ServerResponse): void {
    const { settings } = this.parts;
    const { token, ...args } = argsOf(request, url, body);
    const call: Call = { method: url.pathname.slice("/api/".length), args, atMs: Date.now() };
    this.calls.push(call);
    const fault = settings.faults?.call?.(call);
    call.fault = fault;
    if (fault === "500" || fault === "hang") {
      call.error = "internal_error";
      if (fault === "500") response.writeHead(500).end("Internal Server Error");
      return;
    }
    const waitMs = fault === "429" ? 1000 : this.#waitMs(call);
    if (waitMs > 0) {
      call.error = "ratelimited";
      return sendJson(response.setHeader("retry-after", Math.ceil(waitMs / 1000)), 429, {
        ok: false,
        error: call.error,
      });
    }

    const answer =
      typeof fault === "object" ? refuse(fault.error) : this.#answer(call, bearerOf(request) ?? token);
    if (answer.error) Object.assign(call, answer);
    if (fault === "lostReply") return void response.destroy();
    response.setHeader("x-oauth-scopes", settings.scopes.join(","));
    const { error, messages } = call;
    const detail =
      error === "missing_scope"
        ? { needed: messages?.[0] }
        : { response_metadata: { messages: messages?.map((each) => `[ERROR] ${each}`) } };
    sendJson(response, 200, error ? { ok: false, error, ...detail } : { ok: true, ...answer });
  }

  serveResponseUrl(id: string, body: string, response: ServerResponse): void {
    const args = { ...(jsonOf(body) as Json) };
    const refusal = this.parts.responseUrls.use(id, args);
    this.calls.push({ method: "response_url", args, atMs: Date.now(), ...refusal });
    sendJson(response, refusal ? 404 : 200, { ok: !refusal, error: refusal?.error });
  }

  #answer({ method: name, args }: Call, token: unknown): Answer {
    const { botToken, appToken, scopes } = this.parts.settings;
    const method = METHODS.get(name);
    if (!method) return refuse("unknown_method");
    if (!token) return refuse("not_authed");
    if (token !== botToken && token !== appToken) return refuse("invalid_auth");
    if ((token === appToken) !== (name === "apps.connections.open")) return refuse("not_allowed_token_type");
    if (method.scope && !scopes.includes(method.scope)) return refuse("missing_scope", method.scope);
    return method.run(args, this.parts);
  }

  /** A sliding window for each method, and for each channel when posting. Zero admits the call and counts it. */
  #waitMs({ method, args, atMs }: Call): number {
    const { rateLimits, timeScale } = this.parts.settings;
    const perMinute = METHODS.get(method)?.perMinute;
    if (!rateLimits || !perMinute) return 0;
    const burst = BURSTS[method] ?? perMinute;
    const windowMs = (burst / perMinute) * 60_000 * timeScale;
    const key = method === "chat.postMessage" ? `${method} ${String(args.channel)}` : method;
    const recent = (this.#recentMs.get(key) ?? []).filter((ms) => ms > atMs - windowMs);
    if (recent.length >= burst) return Math.min(...recent) + windowMs - atMs;
    this.#recentMs.set(key, [...recent, atMs]);
    return 0;
  }
}
