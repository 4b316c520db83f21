import KeyvRedis from "@keyv/redis";
import type Keyv from "keyv";
import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import { blobKeyv } from "../blob-keyv.js";
import { encodeCommit, NotMigrated, refuseNewerFormat } from "../encode.js";
import { migrate } from "../migrations/migrate.js";
import { format1Blobs, setAsideFormat1 } from "./format-1.js";
import { rewriteFiles } from "./scrub.js";
import { claimCommand, claimedOf, type ClaimReply } from "./claim.js";
import { type Command, commitCommand, probeCommand, redisKeys, setBlobsCommand } from "./commit.js";
import { RedisConnection } from "./connection.js";
import { checkDurability } from "./durability.js";
import {
  type Claim,
  type Claimed,
  type Commit,
  formatVersion,
  type IndexEntry,
  type Range,
  type Scrubbed,
  type Store,
  type Stored,
  StoreUnavailable,
} from "../store.js";

export interface RedisOptions {
  logger: Logger;
  readOnly?: boolean;
  /** The provider's replication stands in for the append-only file. */
  replicated?: boolean;
  /** How long any one call may wait for Redis. */
  deadlineMs?: number;
}

export async function openRedisStore(url: string, options: RedisOptions): Promise<RedisStore> {
  const { logger, readOnly = false, replicated = false, deadlineMs = 5000 } = options;
  const connection = new RedisConnection(url, logger, deadlineMs);
  try {
    await connection.open();
    const format = Number(await connection.send(["GET", redisKeys.format]));
    refuseNewerFormat(format, "REDIS_URL");
    const unchecked = await checkDurability(connection, replicated);
    if (unchecked.length > 0) logger.warn({ unchecked }, "Redis hides settings that Tiller relies on");
    if (!readOnly && format === 0)
      await connection.send(["SET", redisKeys.format, String(formatVersion), "NX"]);
    if (!readOnly && format === 1) await setAsideFormat1(connection);
    const store = new RedisStore(connection, readOnly, unchecked);
    if (format === 1 || (await connection.send(["EXISTS", redisKeys.migrating])) === 1) {
      if (readOnly) throw new NotMigrated("REDIS_URL");
      await migrate(store, format1Blobs(connection), logger);
    }
    return store;
  } catch (error) {
    connection.close();
    throw error instanceof StoreUnavailable ? unusable(error) : error;
  }
}

function unusable({ message }: StoreUnavailable): SetupError {
  if (/\bOOM\b/.test(message))
    return new SetupError(
      "The Redis at REDIS_URL is too full to set up or migrate Tiller's data: raise its maxmemory.",
    );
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
    const redis = new KeyvRedis<Buffer>(connection.binaryClient, {
      namespace: redisKeys.blob(""),
      keyPrefixSeparator: "",
      throwOnErrors: true,
    });
    // Failures reach the caller, and the connection logs an outage once.
    redis.on("error", () => undefined);
    this.blobs = blobKeyv({
      get: (key) => connection.call(() => redis.get<Buffer>(key)),
      has: (key) => connection.call(() => redis.has(key)),
      set: (blobs) => this.#run(setBlobsCommand(blobs)),
      delete: (key) => this.#write(() => redis.delete(key)),
      clear: () => this.#write(() => redis.clear()),
    });
  }

  async get(key: string): Promise<Stored | undefined> {
    const command = ["HMGET", redisKeys.record(key), "version", "value"];
    const [version, text] = await this.#connection.send<[string, string] | [null, null]>(command);
    return text === null ? undefined : { version: Number(version), value: JSON.parse(text) };
  }

  async commit(commit: Commit): Promise<boolean> {
    return (await this.#run(commitCommand(encodeCommit(commit)))) === 1;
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

  async claim(index: string, claim: Claim): Promise<Claimed> {
    return claimedOf(await this.#run<ClaimReply>(claimCommand(index, claim)));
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

  async checkWritable(): Promise<void> {
    await this.#connection.send(probeCommand);
  }

  scrub(): Promise<Scrubbed> {
    return rewriteFiles(this.#connection);
  }

  async close(): Promise<void> {
    this.#connection.close();
  }

  #run<Reply = number>(command: Command): Promise<Reply> {
    return this.#write(() => this.#connection.client.sendCommand<Reply>(command));
  }

  async #write<T>(action: () => Promise<T>): Promise<T> {
    if (this.#readOnly) throw new StoreUnavailable("The Redis store was opened read-only.");
    return this.#connection.call(action);
  }
}
