import { createClient, type RedisClientType } from "@keyv/redis";
import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import { StoreUnavailable } from "../store.js";

function reconnectDelayMs(attempts: number): number {
  return Math.min(50 * 2 ** attempts, 1000);
}

/** One client whose calls fail at once while Redis is away, and within a deadline if it falls silent. */
export class RedisConnection {
  readonly client: RedisClientType;
  readonly #deadlineMs: number;
  #state: "starting" | "up" | "down" | "closed" = "starting";

  constructor(url: string, logger: Logger, deadlineMs: number) {
    this.#deadlineMs = deadlineMs;
    this.client = clientFor(url, (attempts) => this.#state !== "starting" && reconnectDelayMs(attempts));
    this.client.on("error", (error: Error) => {
      if (this.#state !== "up") return;
      this.#state = "down";
      logger.warn({ reason: error.message }, "Lost Redis, and will reconnect");
    });
    this.client.on("ready", () => {
      if (this.#state === "down") logger.info("Redis is back");
      if (this.#state !== "closed") this.#state = "up";
    });
  }

  /** The same connection, which answers with Buffers. 36 is the protocol's mark for a string, "$". */
  get binaryClient(): RedisClientType {
    return this.client.withTypeMapping({ 36: Buffer }) as unknown as RedisClientType;
  }

  async open(): Promise<void> {
    await this.call(() => this.client.connect());
  }

  send<T>(command: (string | Buffer)[]): Promise<T> {
    return this.call(() => this.client.sendCommand<T>(command));
  }

  async call<T>(action: () => Promise<T>, deadlineMs = this.#deadlineMs): Promise<T> {
    if (this.#state === "closed") throw new StoreUnavailable("The Redis store is closed.");
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        const silence = new Error(`no answer in ${deadlineMs} ms`);
        reject(silence);
        this.#redial(silence);
      }, deadlineMs);
    });
    try {
      return await Promise.race([action(), late]);
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      throw new StoreUnavailable(`Redis failed: ${message || code}`, { cause: error });
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.#state = "closed";
    if (this.client.isOpen) this.client.destroy();
  }

  /** A silent socket may never recover, and calls would pile up on it meanwhile. */
  #redial(reason: Error): void {
    if (this.#state !== "up") return;
    this.client.emit("error", reason);
    this.client.destroy();
    // Connecting retries until it succeeds, so it fails only when the store is closed.
    this.client.connect().catch(() => undefined);
  }
}

function clientFor(url: string, reconnectStrategy: (attempts: number) => number | false): RedisClientType {
  try {
    return createClient({ url, disableOfflineQueue: true, socket: { reconnectStrategy } });
  } catch {
    // The parser's own error holds the address, password included.
    throw new SetupError("REDIS_URL is not a Redis address: write it as redis://[:password@]host:port.");
  }
}
