import type { EncodedCommit } from "../encode.js";

export const redisPrefix = "tiller";

export const redisKeys = {
  format: `${redisPrefix}:format`,
  record: (key: string): string => `${redisPrefix}:record:${key}`,
  events: (key: string): string => `${redisPrefix}:events:${key}`,
  index: (name: string): string => `${redisPrefix}:index:${name}`,
  blob: (key: string): string => `${redisPrefix}:blob:${key}`,
  /** The set of a record's blobs, so that deleting it needs no scan. */
  owned: (owner: string): string => `${redisPrefix}:owned:${owner}`,
};

// Each step is an operation, a key and two operands. Steps are read one by one, because Lua cannot
// unpack more than a few thousand values.
const script = `
for at = 1, #ARGV, 4 do
  local op, key, a, b = ARGV[at], ARGV[at + 1], ARGV[at + 2], ARGV[at + 3]
  if op == 'expect' then
    if (redis.call('HGET', key, 'version') or '0') ~= a then return 0 end
  elseif op == 'blob' then
    redis.call('SET', key, a)
    redis.call('SADD', b, key)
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

/** One atomic command, which answers 1, or 0 if a version did not match. */
export function commitCommand({ expected, blobs, puts, deletes, indexes }: EncodedCommit): string[] {
  // The script is short, and sending it each time leaves nothing to reload after a restart.
  const command = ["EVAL", script, "0"];
  const step = (op: string, key: string, a: string | number, b: string | number = ""): void => {
    command.push(op, key, String(a), String(b));
  };
  // Redis cannot roll back, so every expectation comes before the first write.
  for (const { key, version } of expected) step("expect", redisKeys.record(key), version);
  for (const { key, owner, text } of blobs) step("blob", redisKeys.blob(key), text, redisKeys.owned(owner));
  for (const { key, version, text, events } of puts) {
    step("put", redisKeys.record(key), version, text);
    for (const event of events) step("event", redisKeys.events(key), event);
  }
  for (const key of deletes)
    step("delete", redisKeys.record(key), redisKeys.events(key), redisKeys.owned(key));
  for (const { index, member, score } of indexes) {
    if (score === null) step("unindex", redisKeys.index(index), member);
    else step("index", redisKeys.index(index), member, score);
  }
  return command;
}
