import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { jsonOf } from "./http.js";
import type { Settings } from "./options.js";
import { APP, type Json, TEAM } from "./shapes.js";
import type { Sockets } from "./sockets.js";
import { newId } from "./team.js";

/** One attempt to hand a payload to the app. */
export interface Delivery {
  type: "events_api" | "slash_commands" | "interactive";
  payload: Json;
  /** 0, then 1 to 3 for an event's retries. */
  attempt: number;
  atMs: number;
  /** Within the deadline. */
  acknowledged: boolean;
  ackDelayMs?: number;
  /** What the acknowledgement carried. */
  reply?: Json;
}

const RETRY_DELAYS_MS = [0, 60_000, 300_000];

function httpBodyOf({ type, payload }: Delivery): string {
  if (type === "events_api") return JSON.stringify(payload);
  const fields =
    type === "interactive" ? { payload: JSON.stringify(payload) } : (payload as Record<string, string>);
  return new URLSearchParams(fields).toString();
}

/** Carries payloads to the app, over a socket or as signed requests, and keeps the record. */
export class Courier {
  readonly deliveries: Delivery[] = [];
  readonly #inFlight = new Set<Promise<unknown>>();
  #closed = false;

  constructor(
    private readonly settings: Settings,
    private readonly sockets: Sockets,
  ) {}

  async deliver(type: Delivery["type"], payload: Json, attempt = 0): Promise<Delivery> {
    const delivery: Delivery = { type, payload, attempt, atMs: Date.now(), acknowledged: false };
    this.deliveries.push(delivery);
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), this.settings.deadlineMs).unref();
    const sentMs = performance.now();
    const sending = this.#send(delivery, deadline.signal);
    this.#inFlight.add(sending);
    const reply = await sending;
    this.#inFlight.delete(sending);
    clearTimeout(timer);
    return Object.assign(
      delivery,
      reply && { acknowledged: true, ackDelayMs: performance.now() - sentMs, reply },
    );
  }

  /** Sends an event in the background, if the app subscribes to it. */
  announce(subscription: string, event: Json, shared = false): void {
    if (!this.settings.events.includes(subscription)) return;
    const fault = this.settings.faults?.event?.(event);
    if (fault === "lose") return;
    const payload = {
      type: "event_callback",
      team_id: TEAM.id,
      context_team_id: TEAM.id,
      api_app_id: APP.id,
      event,
      event_id: newId("Ev"),
      event_time: Math.floor(Date.now() / 1000),
      authorizations: [
        {
          enterprise_id: null,
          team_id: TEAM.id,
          user_id: APP.userId,
          is_bot: true,
          is_enterprise_install: false,
        },
      ],
      is_ext_shared_channel: shared,
    };
    void this.#deliverWithRetries(payload);
    if (fault === "repeat") void this.deliver("events_api", payload, 1);
  }

  /** Resolves when everything sent so far is acknowledged or overdue. */
  async delivered(): Promise<void> {
    await Promise.all(this.#inFlight);
  }

  close(): void {
    this.#closed = true;
  }

  async #deliverWithRetries(payload: Json): Promise<void> {
    let delivery = await this.deliver("events_api", payload);
    for (const delayMs of RETRY_DELAYS_MS) {
      if (delivery.acknowledged) return;
      await sleep(delayMs * this.settings.timeScale, undefined, { ref: false });
      if (this.#closed) return;
      delivery = await this.deliver("events_api", payload, delivery.attempt + 1);
    }
  }

  #send(delivery: Delivery, signal: AbortSignal): Promise<Json | undefined> {
    const { type, payload, attempt } = delivery;
    if (this.settings.requestUrl)
      return this.#post(this.settings.requestUrl, delivery, signal).catch(() => undefined);
    const retry = type === "events_api" && { retry_attempt: attempt, retry_reason: attempt ? "timeout" : "" };
    return this.sockets.send(
      { type, payload, accepts_response_payload: type !== "events_api", ...retry },
      signal,
    );
  }

  async #post(url: string, delivery: Delivery, signal: AbortSignal): Promise<Json | undefined> {
    const body = httpBodyOf(delivery);
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac("sha256", this.settings.signingSecret)
      .update(`v0:${timestamp}:${body}`)
      .digest("hex");
    const headers = {
      "content-type":
        delivery.type === "events_api" ? "application/json" : "application/x-www-form-urlencoded",
      "x-slack-request-timestamp": timestamp,
      "x-slack-signature": `v0=${signature}`,
      ...(delivery.attempt > 0 && {
        "x-slack-retry-num": String(delivery.attempt),
        "x-slack-retry-reason": "http_timeout",
      }),
    };
    const response = await fetch(url, { method: "POST", headers, body, signal });
    const text = await response.text();
    if (!response.ok) return undefined;
    return (jsonOf(text) as Json | undefined) ?? (text ? { text } : {});
  }
}
