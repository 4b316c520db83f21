import type { Logger } from "pino";
import type { Store } from "./store.js";

export interface StoreOptions {
  redisUrl?: string | undefined;
  dataDir: string;
  readOnly?: boolean;
  logger: Logger;
}

/** Loads only the chosen store, so that a platform without libsql's binary can still use Redis. */
export async function openStore({ redisUrl, dataDir, readOnly, logger }: StoreOptions): Promise<Store> {
  if (redisUrl) return (await import("./redis/store.js")).openRedisStore(redisUrl, { logger, readOnly });
  return (await import("./embedded/store.js")).openEmbeddedStore(dataDir, { readOnly });
}
