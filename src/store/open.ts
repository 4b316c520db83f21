import type { Logger } from "pino";
import type { Store } from "./store.js";

export interface StoreOptions {
  redisUrl?: string | undefined;
  redisReplicated?: boolean;
  dataDir: string;
  readOnly?: boolean;
  logger: Logger;
}

/** Loads only the chosen store, so that a platform without libsql's binary can still use Redis. */
export async function openStore(options: StoreOptions): Promise<Store> {
  const { redisUrl, redisReplicated: replicated, dataDir, readOnly, logger } = options;
  if (redisUrl)
    return (await import("./redis/store.js")).openRedisStore(redisUrl, { logger, readOnly, replicated });
  return (await import("./embedded/store.js")).openEmbeddedStore(dataDir, { readOnly, logger });
}
