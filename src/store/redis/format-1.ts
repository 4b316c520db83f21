import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "../../core/setup-error.js";
import { type Format1Blobs, unmigratedIndex } from "../migrations/migrate.js";
import { redisKeys, redisPrefix } from "./commit.js";
import type { RedisConnection } from "./connection.js";

const format1Lanes = ["inbox", "slack", "model", "workspace", "upkeep"];
const setAside = `${redisPrefix}:format1:`;
/** The script's time grows with the number of keys, and Redis does nothing else meanwhile. */
const scriptDeadlineMs = 120_000;

/**
 * A format 1 program checks the format only as it starts, so one that was frozen or cut off has to be
 * shut out. One atomic script moves every key to where that program never looks. It then leaves strings in
 * place of its due indexes and of the record that its /readyz reads, so that it finds no work, fails to
 * store an input, and reports that it is not ready.
 */
const fence = `
if redis.call('GET', '${redisKeys.format}') ~= '1' then return 0 end
local keys, cursor = {}, '0'
repeat
  local page = redis.call('SCAN', cursor, 'MATCH', 'tiller:*', 'COUNT', 1000)
  cursor = page[1]
  for _, key in ipairs(page[2]) do keys[key] = true end
until cursor == '0'
redis.call('SET', '${redisKeys.migrating}', '1')
for key in pairs(keys) do
  local kind, name = string.match(key, '^tiller:(%a+):(.*)$')
  if kind == 'record' or kind == 'events' or kind == 'index' then
    redis.call('RENAME', key, '${redisPrefix}:' .. kind .. ':' .. name)
    if kind == 'record' then redis.call('ZADD', '${redisKeys.index(unmigratedIndex)}', 0, name) end
  elseif kind == 'blob' or kind == 'owned' then
    redis.call('RENAME', key, '${setAside}' .. kind .. ':' .. name)
  elseif kind == 'queue' then
    redis.call('UNLINK', key)
  end
end
for _, lane in ipairs({'${format1Lanes.join("', '")}'}) do
  redis.call('SET', 'tiller:index:due/' .. lane, 'migrated')
end
redis.call('SET', 'tiller:record:ready', 'migrated')
redis.call('SET', '${redisKeys.format}', '2')
return 1`;

export async function setAsideFormat1(connection: RedisConnection): Promise<void> {
  if (await isFormat1Running(connection)) {
    throw new SetupError(
      "An earlier Tiller is still running on the Redis at REDIS_URL, and this one has to migrate the data: stop every replica, then start the new ones.",
    );
  }
  await connection.call(() => connection.client.sendCommand(["EVAL", fence, "0"]), scriptDeadlineMs);
}

/** Its queue workers each renew a key that lasts a second. A lapse between renewals must not pass for a stop. */
async function isFormat1Running(connection: RedisConnection): Promise<boolean> {
  const heartbeats = format1Lanes.map((lane) => `tiller:queue:${lane}:stalled-check`);
  for (let looks = 0, quiet = 0; looks < 40; looks++) {
    quiet = (await connection.send(["EXISTS", ...heartbeats])) === 0 ? quiet + 1 : 0;
    if (quiet > 12) return false;
    await sleep(100);
  }
  return true;
}

export function format1Blobs(connection: RedisConnection): Format1Blobs {
  const ownedKey = (owner: string): string => `${setAside}owned:${owner}`;
  const blobKey = (key: string): string => `${setAside}blob:${key}`;
  const keysOf = async (owner: string): Promise<string[]> =>
    (await connection.send<string[]>(["SMEMBERS", ownedKey(owner)])).map((key) =>
      key.slice("tiller:blob:".length),
    );
  return {
    keysOf,
    read: async (key) => (await connection.send<string | null>(["GET", blobKey(key)])) ?? undefined,
    async drop(owner) {
      await connection.send(["UNLINK", ownedKey(owner), ...(await keysOf(owner)).map(blobKey)]);
    },
    async finish() {
      let cursor = "0";
      do {
        const scan = ["SCAN", cursor, "MATCH", `${setAside}*`, "COUNT", "1000"];
        const [next, keys] = await connection.send<[string, string[]]>(scan);
        if (keys.length > 0) await connection.send(["UNLINK", ...keys]);
        cursor = next;
      } while (cursor !== "0");
      await connection.send(["DEL", redisKeys.migrating]);
    },
  };
}
