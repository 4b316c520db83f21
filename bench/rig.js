import { startLocalSlack } from "../dist/playground/slack/server.js";
import { startVendorServer } from "../dist/playground/vendors/server.js";
import { startChild } from "./child.js";
import { range } from "./measure.js";
import { openThread } from "./thread.js";

/** @typedef {Awaited<ReturnType<typeof startRig>>} Rig */

/** Only limits that would stop to ask a person are raised. */
const limits = {
  runningTasksPerPerson: 1000,
  startingBudgetUsd: 400,
  budgetCeilingUsd: 400,
  dailyBudgetUsd: 100_000,
};

/**
 * Tiller's replicas, each in its own process, between a local Slack and a vendor stand-in in this one.
 * @param {{ redisUrl?: string, replicas?: number }} options The embedded store by default.
 */
export async function startRig({ redisUrl, replicas = 1 } = {}) {
  const slack = await startLocalSlack();
  let model;
  const vendor = await startVendorServer({ answer: (call) => model(call) });
  const env = {
    ...slack.env,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: vendor.url,
    REDIS_URL: redisUrl,
    LOG_LEVEL: "warn",
    // Hours of work pass in seconds here, and Slack's rate limits are not what is measured.
    TILLER_SLACK_RATE_SCALE: "100",
  };
  const files = { "tiller.yml": JSON.stringify({ limits }) };
  const hosts = await Promise.all(range(replicas).map(() => startChild("host.js", env, files)));
  let channels = 0;
  return {
    slack,
    vendor,
    host: hosts[0],
    /**
     * Sets the stand-in's answers, and forgets its earlier requests.
     * @param {import("../src/playground/vendors/server.js").VendorOptions["answer"]} answer
     */
    answerWith(answer) {
      model = answer;
      vendor.requests.length = 0;
    },
    /** Each task has a channel of its own, so that none gains from another's cache or lessons. */
    request: () => openThread(slack, slack.addChannel(`bench-${channels++}`), "Write our team handbook."),
    async stop() {
      await Promise.all(hosts.map((host) => host.stop()));
      await Promise.all([slack.close(), vendor.close()]);
    },
  };
}
