import { prepareCommits } from "./commit.js";
import { examples, tokensByRole } from "./examples.js";
import { withRedis } from "./redis.js";
import { withRig } from "./rig.js";
import { throughput } from "./throughput.js";
import { prepareWaiting } from "./waiting.js";
import { wallTime } from "./wall.js";

/** @typedef {import("./targets.js").Sizes} Sizes */

const onRedis = (replicas, work) => withRedis((redisUrl) => withRig({ redisUrl, replicas }, work));

/**
 * The figures that depend on the store, again on Redis.
 * @param {Sizes} sizes
 */
export async function measureRedis(sizes) {
  const working = await withRedis((replayUrl) =>
    onRedis(1, async (rig) => {
      const commits = await prepareCommits(rig, sizes, replayUrl);
      return { ...(await commits()), ...(await wallTime(rig, sizes)) };
    }),
  );
  return { ...working, ...(await onRedis(1, async (rig) => (await prepareWaiting(rig, sizes))())) };
}

/** @param {Sizes} sizes */
export async function measureThroughput(sizes) {
  const measure = (rig) => throughput(rig, sizes);
  return {
    "Embedded store": await withRig({}, measure),
    "Redis, 1 replica": await onRedis(1, measure),
    "Redis, 2 replicas": await onRedis(2, measure),
  };
}

/** Each has a rig of its own, so that it starts with the vendor's cache empty. */
export async function measureExamples() {
  const tokens = {};
  for (const example of examples)
    tokens[example.name] = await withRig({ example }, (rig) => tokensByRole(rig, example));
  return tokens;
}
