import KeyvRedis from "@keyv/redis";
import Keyv from "keyv";
import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import { encodeCommit, keyvOptions, refuseNewerFormat } from "../encode.js";
import { commitCommand, redisKeys } from "./commit.js";
import { RedisConnection } from "./connection.js";
import { checkDurability } from "./durability.js";
import {
  type Commit,
  formatVersion,
  type IndexEntry,
  type Range,
  type Store,
  type Stored,
  StoreUnavailable,
} from "../store.js";

export interface RedisOptions {
  logger: Logger;
  readOnly?: boolean;
  /** How long any one call may wait for Redis. */
  deadlineMs?: number;
}

export async function openRedisStore(url: string, options: RedisOptions): Promise<RedisStore> {
  const { logger, readOnly = false, deadlineMs = 5000 } = options;
  const connection = new RedisConnection(url, logger, deadlineMs);
  try {
    await connection.open();
    refuseNewerFormat(Number(await connection.send(["GET", redisKeys.format])), "REDIS_URL");
    const unchecked = await checkDurability(connection);
    if (!readOnly) await connection.send(["SET", redisKeys.format, String(formatVersion), "NX"]);
    if (unchecked.length > 0) logger.warn({ unchecked }, "Redis hides settings that Tiller relies on");
    return new RedisStore(connection, readOnly, unchecked);
  } catch (error) {
    connection.close();
    throw error instanceof StoreUnavailable ? unusable(error) : error;
  }
}

function unusable({ message }: StoreUnavailable): SetupError {
  // Redis's own words are left out here, since some versions repeat what they were sent.
  return /AUTH|WRONGPASS/.test(message)
    ? new SetupError("Redis refused to sign Tiller in: correct the user name and password in REDIS_URL.")
    : new SetupError(
        `The server at REDIS_URL cannot be used (${message}): start Redis, correct REDIS_URL, or unset it to use the embedded store.`,
      );
}

export class RedisStore implements Store {
  readonly blobs: Keyv;
  /** Required settings that the provider hides, each as a line of redis.conf. */
  readonly unchecked: string[];
  readonly #connection: RedisConnection;
  readonly #readOnly: boolean;

  constructor(connection: RedisConnection, readOnly: boolean, unchecked: string[]) {
    this.#connection = connection;
    this.#readOnly = readOnly;
    this.unchecked = unchecked;
    // Both layers must be told to throw, or a lost write is reported as stored.
    const redis = new KeyvRedis(connection.client, {
      namespace: redisKeys.blob(""),
      keyPrefixSeparator: "",
      throwOnErrors: true,
    });
    // Failures reach the caller, and the connection logs an outage once.
    redis.on("error", () => undefined);
    const adapter = {
      get: (key: string) => connection.call(() => redis.get(key)),
      set: (key: string, text: string, ttlMs?: number) => this.#write(() => redis.set(key, text, ttlMs)),
      delete: (key: string) => this.#write(() => redis.delete(key)),
      clear: () => this.#write(() => redis.clear()),
    };
    this.blobs = new Keyv({ ...keyvOptions, store: adapter });
  }

  async get(key: string): Promise<Stored | undefined> {
    const command = ["HMGET", redisKeys.record(key), "version", "value"];
    const [version, text] = await this.#connection.send<[string, string] | [null, null]>(command);
    return text === null ? undefined : { version: Number(version), value: JSON.parse(text) };
  }

  async commit(commit: Commit): Promise<boolean> {
    const command = commitCommand(encodeCommit(commit));
    return (await this.#write(() => this.#connection.client.sendCommand<number>(command))) === 1;
  }

  async range(index: string, range: Range): Promise<IndexEntry[]> {
    const { min = -Infinity, max = Infinity, offset = 0, limit, descending } = range;
    const entries = await this.#connection.call(() =>
      this.#connection.client.zRangeWithScores(
        redisKeys.index(index),
        descending ? max : min,
        descending ? min : max,
        {
          BY: "SCORE",
          REV: descending,
          LIMIT: { offset, count: limit },
        },
      ),
    );
    return entries.map(({ value, score }) => ({ member: value, score }));
  }

  async events(key: string, skip = 0): Promise<unknown[]> {
    const texts = await this.#connection.send<string[]>([
      "LRANGE",
      redisKeys.events(key),
      String(skip),
      "-1",
    ]);
    return texts.map((text): unknown => JSON.parse(text));
  }

  async close(): Promise<void> {
    this.#connection.close();
  }

  async #write<T>(action: () => Promise<T>): Promise<T> {
    if (this.#readOnly) throw new StoreUnavailable("The Redis store was opened read-only.");
    return this.#connection.call(action);
  }
}
