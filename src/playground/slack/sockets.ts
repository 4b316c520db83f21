import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { z } from "zod";
import { jsonOf } from "./http.js";
import { newSecret, type Settings } from "./options.js";
import { APP, type Json } from "./shapes.js";

const MAX_SOCKETS = 10;
const GOODBYE_MS = 500;
const acknowledgement = z.object({
  envelope_id: z.string(),
  payload: z.record(z.string(), z.unknown()).catch({}),
});

/** Socket Mode: the app's open connections, and the envelopes that await an acknowledgement. */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, autoPong: false });
  readonly #tickets = new Set<string>();
  readonly #live = new Set<WebSocket>();
  readonly #silent = new WeakSet<WebSocket>();
  readonly #awaited = new Map<string, (reply: Json) => void>();

  constructor(private readonly settings: Settings) {}

  get count(): number {
    return this.#live.size;
  }

  /** The path of one connection, good for one use. */
  newTicket(): string {
    const ticket = `/link/${newSecret()}`;
    this.#tickets.add(ticket);
    return ticket;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (!this.#tickets.delete(request.url?.split("?")[0] ?? "")) return void stream.destroy();
    this.#server.handleUpgrade(request, stream, head, (socket) => this.#welcome(socket));
  }

  /** Resolves with the acknowledgement's payload, or undefined if there is no socket or the signal comes first. */
  async send(envelope: Json, signal: AbortSignal): Promise<Json | undefined> {
    const socket = [...this.#live][Math.floor(this.settings.random() * this.#live.size)];
    if (!socket) return undefined;
    const id = randomUUID();
    const reply = await new Promise<Json | undefined>((resolve) => {
      this.#awaited.set(id, resolve);
      signal.addEventListener("abort", () => resolve(undefined));
      if (!this.#silent.has(socket)) socket.send(JSON.stringify({ envelope_id: id, ...envelope }));
    });
    this.#awaited.delete(id);
    return reply;
  }

  drop(): void {
    for (const socket of this.#server.clients) socket.terminate();
    this.#live.clear();
  }

  /** Says goodbye first, so that the app logs no error. */
  async close(): Promise<void> {
    const patience = setTimeout(() => this.drop(), GOODBYE_MS);
    for (const socket of this.#server.clients) socket.close();
    await new Promise((resolve) => this.#server.close(resolve));
    clearTimeout(patience);
  }

  /** The open sockets stay open and are still chosen, but carry nothing, not even pongs. */
  silence(): void {
    for (const socket of this.#live) this.#silent.add(socket);
  }

  refresh(): void {
    for (const socket of this.#live)
      socket.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
    this.#live.clear();
  }

  #welcome(socket: WebSocket): void {
    socket.on("error", () => socket.terminate());
    if (this.#live.size >= MAX_SOCKETS) {
      socket.send(JSON.stringify({ type: "disconnect", reason: "too_many_websockets" }));
      return socket.close();
    }
    this.#live.add(socket);
    socket.on("close", () => this.#live.delete(socket));
    socket.on("ping", (data) => {
      if (!this.#silent.has(socket)) socket.pong(data);
    });
    socket.on("message", (data: Buffer) => {
      const ack = acknowledgement.safeParse(jsonOf(data.toString())).data;
      if (ack && !this.#silent.has(socket)) this.#awaited.get(ack.envelope_id)?.(ack.payload);
    });
    socket.send(
      JSON.stringify({
        type: "hello",
        num_connections: this.#live.size,
        connection_info: { app_id: APP.id },
      }),
    );
  }
}
