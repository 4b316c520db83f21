import type { PackedBlob } from "../blob-keyv.js";
import type { EncodedCommit } from "../encode.js";
import { formatVersion, ownerOf, unownedIndex } from "../store.js";

/** Format 1 kept its keys directly under `tiller:`, where a program of that time still looks for them. */
export const redisPrefix = "tiller:data";

export const redisKeys = {
  format: "tiller:format",
  /** Exists while a migration is unfinished. */
  migrating: `${redisPrefix}:migrating`,
  probe: `${redisPrefix}:probe`,
  record: (key: string): string => `${redisPrefix}:record:${key}`,
  events: (key: string): string => `${redisPrefix}:events:${key}`,
  index: (name: string): string => `${redisPrefix}:index:${name}`,
  claims: (index: string): string => `${redisPrefix}:claims:${index}`,
  blob: (key: string): string => `${redisPrefix}:blob:${key}`,
  /** The set of a record's blobs, so that deleting it needs no scan. */
  owned: (owner: string): string => `${redisPrefix}:owned:${owner}`,
};

export type Command = (string | Buffer)[];

// Each step is an operation, a key and two operands. Steps are read one by one, because Lua cannot
// unpack more than a few thousand values. A full Redis refuses a script only at its first write, and
// never for a DEL, which is how 'admit' gets the rest in.
const script = `
for at = 1, #ARGV, 4 do
  local op, key, a, b = ARGV[at], ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  if op == 'format' then
    if tonumber(redis.call('GET', key) or a) > tonumber(a) then
      return redis.error_reply('ERR a newer Tiller has migrated the data, so upgrade this one')
    end
  elseif op == 'expect' then
    if (redis.call('HGET', key, 'version') or '0') ~= a then return 0 end
  elseif op == 'need' then
    if redis.call('EXISTS', key) == 0 then return 0 end
  elseif op == 'admit' or op == 'clear' then
    redis.call('DEL', key)
  elseif op == 'probe' then
    redis.call('SET', key, a)
    redis.call('DEL', key)
  elseif op == 'blob' then
    redis.call('SET', key, a)
    redis.call('SADD', b, key)
  elseif op == 'unowned' then
    if redis.call('EXISTS', key) == 0 then redis.call('ZADD', a, redis.call('TIME')[1] * 1000, b) end
  elseif op == 'put' then
    redis.call('HSET', key, 'version', a, 'value', b)
  elseif op == 'event' then
    redis.call('RPUSH', key, a)
  elseif op == 'delete' then
    for _, blob in ipairs(redis.call('SMEMBERS', b)) do redis.call('UNLINK', blob) end
    redis.call('UNLINK', key, a, b)
  elseif op == 'index' then
    redis.call('ZADD', key, b, a)
  elseif op == 'unindex' then
    redis.call('ZREM', key, a)
  end
end
return 1`;

type Operand = string | number | Buffer;
type Step = [op: string, key: string, a?: Operand, b?: Operand];

/** Every write checks the format first, so a replica that a migration has left behind changes nothing. */
function commandOf(steps: Step[]): Command {
  const format: Step = ["format", redisKeys.format, formatVersion];
  const words = [format, ...steps].flatMap(([op, key, a = "", b = ""]) => [op, key, a, b]);
  // The script is short, and sending it each time leaves nothing to reload after a restart.
  return ["EVAL", script, "0", ...words.map((word) => (typeof word === "number" ? String(word) : word))];
}

function blobStep({ key, bytes }: PackedBlob): Step {
  return ["blob", redisKeys.blob(key), bytes, redisKeys.owned(ownerOf(key))];
}

/** A blob and the note of who owns it are one write, so that a racing deletion cannot strand it. */
export function setBlobsCommand(blobs: PackedBlob[]): Command {
  const owners = [...new Set(blobs.map(({ key }) => ownerOf(key)))];
  return commandOf([
    ...blobs.map(blobStep),
    ...owners.map(
      (owner): Step => ["unowned", redisKeys.record(owner), redisKeys.index(unownedIndex), owner],
    ),
  ]);
}

export const probeCommand = commandOf([["probe", redisKeys.probe]]);

/** One atomic command, which answers 1, or 0 if a version did not match or a needed blob is gone. */
export function commitCommand(commit: EncodedCommit): Command {
  const steps: Step[] = [];
  // Redis cannot roll back, so every expectation comes before the first write.
  for (const { key, version } of commit.expected) steps.push(["expect", redisKeys.record(key), version]);
  for (const key of commit.needs) steps.push(["need", redisKeys.blob(key)]);
  if (commit.evenIfFull) steps.push(["admit", redisKeys.probe]);
  for (const blob of commit.blobs) steps.push(blobStep(blob));
  for (const { key, version, text, events, replacesEvents } of commit.puts) {
    steps.push(["put", redisKeys.record(key), version, text]);
    if (replacesEvents) steps.push(["clear", redisKeys.events(key)]);
    for (const event of events) steps.push(["event", redisKeys.events(key), event]);
  }
  for (const key of commit.deletes) {
    steps.push(["delete", redisKeys.record(key), redisKeys.events(key), redisKeys.owned(key)]);
    steps.push(["unindex", redisKeys.index(unownedIndex), key]);
  }
  for (const { index, member, score } of commit.indexes) {
    const key = redisKeys.index(index);
    steps.push(score === null ? ["unindex", key, member] : ["index", key, member, score]);
  }
  return commandOf(steps);
}
