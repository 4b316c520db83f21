import { SetupError } from "../../core/setup-error.js";
import type { RedisConnection } from "./connection.js";

const keepsAll = { "maxmemory-policy": "noeviction" };
const writesToDisk = { appendonly: "yes", appendfsync: "always" };

/**
 * Refuses a Redis that would evict or forget data, and gives the settings that it would not show.
 * `replicated` is the operator's word that the provider's replicas stand in for the append-only file.
 */
export async function checkDurability(connection: RedisConnection, replicated: boolean): Promise<string[]> {
  const required = replicated ? keepsAll : { ...writesToDisk, ...keepsAll };
  const info = (await unlessHidden<string>(connection, ["INFO"])) ?? "";
  const aof = /^aof_enabled:(\d)/m.exec(info)?.[1];
  const fromInfo: Record<string, string | undefined> = {
    appendonly: aof && (aof === "1" ? "yes" : "no"),
    "maxmemory-policy": /^maxmemory_policy:(\S+)/m.exec(info)?.[1],
  };

  const unchecked: string[] = [];
  const changes: string[] = [];
  for (const [name, wanted] of Object.entries(required)) {
    const config = await unlessHidden<string[]>(connection, ["CONFIG", "GET", name]);
    const found = config?.[1] ?? fromInfo[name];
    if (found === undefined) unchecked.push(`${name} ${wanted}`);
    else if (found !== wanted) changes.push(`"${name} ${wanted}" (now ${found})`);
  }
  if (changes.length === 0) return unchecked;
  const otherwise = changes.some((change) => change.startsWith('"append'))
    ? " If your provider has no append-only file, and keeps a replica with automatic failover, set TILLER_REDIS_REPLICATED=true."
    : "";
  throw new SetupError(
    `The Redis at REDIS_URL could lose tasks: set ${changes.join(" and ")} in its configuration.${otherwise}`,
  );
}

/** Providers remove a command or deny it. Any other failure must not pass for a hidden setting. */
export async function unlessHidden<T>(
  connection: RedisConnection,
  command: string[],
): Promise<T | undefined> {
  return connection.call(() =>
    connection.client.sendCommand<T>(command).catch((error: Error) => {
      if (/^(ERR|NOPERM)\b/.test(error.message)) return undefined;
      throw error;
    }),
  );
}
