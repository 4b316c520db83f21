import type { Claim, Claimed } from "../store.js";
import { type Command, redisKeys } from "./commit.js";

// An index's claims are one hash, with a field for each replica that is at work. They expire by Redis's
// clock, which all replicas share, and are shortened if it has been set back. The HDEL comes first because
// a full Redis refuses a script only at its first write, and never for a deletion.
const script = `
local index, claims, claim = KEYS[1], KEYS[2], cjson.decode(ARGV[1])
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
redis.call('HDEL', claims, claim.replica)

local passOver, passedOver, mine = {}, 0, claim.keep
local function leave(members)
  for _, member in ipairs(members) do passOver[member] = true end
  passedOver = passedOver + #members
end
leave(mine)
local others = redis.call('HGETALL', claims)
for at = 1, #others, 2 do
  local other = cjson.decode(others[at + 1])
  if other.untilMs > now + claim.forMs then
    other.untilMs = now + claim.forMs
    redis.call('HSET', claims, others[at], cjson.encode(other))
  end
  if other.untilMs > now then leave(other.members) else redis.call('HDEL', claims, others[at]) end
end
local count = claim.count
if claim.sharedLimit ~= cjson.null then count = math.max(0, math.min(count, claim.sharedLimit - passedOver)) end
leave(claim.skip)

local taken, nextScore = {}, false
local entries = redis.call('ZRANGE', index, 0, passedOver + count, 'WITHSCORES')
for at = 1, #entries, 2 do
  local member, score = entries[at], entries[at + 1]
  if not passOver[member] then
    if #taken == count or tonumber(score) > claim.nowMs then nextScore = score break end
    table.insert(taken, member)
    table.insert(mine, member)
  end
end
if #mine > 0 then
  redis.call('HSET', claims, claim.replica, cjson.encode({ untilMs = now + claim.forMs, members = mine }))
end
return { taken, nextScore }`;

export type ClaimReply = [members: string[], nextScore: string | null];

export function claimCommand(index: string, claim: Claim): Command {
  return ["EVAL", script, "2", redisKeys.index(index), redisKeys.claims(index), JSON.stringify(claim)];
}

export function claimedOf([members, nextScore]: ClaimReply): Claimed {
  return { members, nextMs: nextScore === null ? Infinity : Number(nextScore) };
}
