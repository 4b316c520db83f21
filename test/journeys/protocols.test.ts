import { describe, expect, test } from "vitest";
import { correction, policyThroughCrash } from "../smoke/policy-through-crash.js";
import { redisForTest } from "../support/commands.js";
import { lacksRedis } from "../support/redis.js";
import { nodeAndGitOnly, startTiller } from "../support/tiller.js";

// The smoke test has the sixth pair: Messages on the embedded store.
describe("on the embedded store", () => {
  test.for(["responses", "chat"] as const)(
    "the policy is accepted over %s, through a kill -9",
    async (protocol) => {
      expect(
        await policyThroughCrash(await startTiller({ protocol, env: { PATH: nodeAndGitOnly() } })),
      ).toContain(correction);
    },
  );
});

describe.skipIf(lacksRedis())("on the Redis store", () => {
  test.for(["messages", "responses", "chat"] as const)(
    "the policy is accepted over %s, through a kill -9",
    async (protocol) => {
      const env = { PATH: nodeAndGitOnly(), REDIS_URL: (await redisForTest()).url };
      expect(await policyThroughCrash(await startTiller({ protocol, env }))).toContain(correction);
    },
  );
});
