import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { NotMigrated } from "../../../store/encode.js";
import { StoreUnavailable } from "../../../store/store.js";
import type { Setup } from "../../services.js";
import { reading } from "../../data.js";
import { type Finding, fail, note, ok } from "./finding.js";

export async function checkStore(setup: Setup): Promise<Finding[]> {
  try {
    return await (setup.environment.redisUrl
      ? checkRedis(setup, setup.environment.redisUrl)
      : checkEmbedded(setup));
  } catch (error) {
    if (error instanceof NotMigrated) return [note(error.message)];
    if (!(error instanceof StoreUnavailable)) throw error;
    return [
      fail(
        `The store cannot be written (${error.message}). If it is full, give it more disk or memory, or free some with "tiller delete".`,
      ),
    ];
  }
}

function checkEmbedded(setup: Setup): Promise<Finding[]> {
  return reading(setup, async (store, { name }) => {
    await store?.checkWritable();
    return [
      ok(
        store
          ? `The embedded store in ${name} opens, and has room.`
          : `The embedded store will be made in ${name}.`,
      ),
    ];
  });
}

async function checkRedis({ environment, logger }: Setup, url: string): Promise<Finding[]> {
  const { openRedisStore } = await import("../../../store/redis/store.js");
  const replicated = environment.redisReplicated;
  const store = await openRedisStore(url, { logger, readOnly: true, replicated });
  await store.checkWritable().finally(() => store.close());
  const settings = store.unchecked.map((line) => `"${line}"`).join(", ");
  const notes = [
    ...(settings ? [note(`Could not check ${settings}, which Redis hides: ask your provider.`)] : []),
    ...(replicated
      ? [
          note(
            "TILLER_REDIS_REPLICATED is set, so tasks are only as safe as your provider's replication, and a failover can lose the last commits.",
          ),
        ]
      : []),
  ];
  return [
    ok(
      notes.length > 0
        ? "Redis answers, and takes writes."
        : "Redis answers, takes writes, and neither evicts nor forgets.",
    ),
    ...notes,
  ];
}

/** Workspaces are kept there with either store. */
export function checkDataFolder({ environment: { dataDir } }: Setup): Finding[] {
  let nearest = dataDir;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  return isWritableFolder(nearest)
    ? [ok(`${dataDir} can be written.`)]
    : [fail(`${dataDir} cannot be written: set TILLER_DATA_DIR to a folder that this user can write.`)];
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
