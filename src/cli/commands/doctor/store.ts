import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import type { Setup } from "../../services.js";
import { reading } from "../../data.js";
import { type Finding, fail, note, ok } from "./finding.js";

export async function checkStore(setup: Setup): Promise<Finding[]> {
  const { redisUrl } = setup.environment;
  if (!redisUrl) {
    return reading(setup, async (store, { name }) => [
      ok(store ? `The embedded store in ${name} opens.` : `The embedded store will be made in ${name}.`),
    ]);
  }
  const { openRedisStore } = await import("../../../store/redis/store.js");
  const store = await openRedisStore(redisUrl, { logger: setup.logger, readOnly: true });
  await store.close();
  if (store.unchecked.length === 0) return [ok("Redis answers, and neither evicts nor forgets.")];
  const settings = store.unchecked.map((line) => `"${line}"`).join(", ");
  return [ok("Redis answers."), note(`Could not check ${settings}, which Redis hides: ask your provider.`)];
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
