import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { furnishExamples } from "../dist/cli/example-repositories.js";
import { startLocalSlack } from "../dist/playground/slack/server.js";
import { startVendorServer } from "../dist/playground/vendors/server.js";
import { startChild } from "./child.js";
import { range } from "./measure.js";
import { openThread } from "./thread.js";

/**
 * @typedef {object} Rig
 * @property {import("../src/playground/slack/server.js").LocalSlack} slack
 * @property {import("../src/playground/vendors/server.js").VendorServer} vendor
 * @property {Awaited<ReturnType<typeof startChild>>} host The first replica.
 * @property {(answer: import("../src/playground/vendors/server.js").VendorOptions["answer"]) => void} answerWith
 *   Sets the stand-in's answers, and forgets its earlier requests.
 * @property {() => ReturnType<typeof openThread>} request Starts a task: the example's, if there is one.
 */

/** Only limits that would stop to ask a person are raised. */
const limits = {
  runningTasksPerPerson: 1000,
  startingBudgetUsd: 400,
  budgetCeilingUsd: 400,
  dailyBudgetUsd: 100_000,
};

/**
 * Lends `work` Tiller's replicas, each in its own process, between a local Slack and a vendor stand-in in this one.
 * @template T
 * @param {{ redisUrl?: string, replicas?: number, example?: import("../src/playground/playback.js").Example }} options
 * @param {(rig: Rig) => Promise<T>} work
 */
export async function withRig({ redisUrl, replicas = 1, example }, work) {
  // On a busy machine a late acknowledgement is a bad figure, and not a failed run.
  const slack = await startLocalSlack({ deadlineMs: 60_000 });
  let model;
  const vendor = await startVendorServer({ answer: (call) => model(call) });
  const folder = mkdtempSync(join(tmpdir(), "tiller-bench-"));
  const { config, offered } = await furnishExamples(example ? [example] : [], { limits }, slack, folder);
  const env = {
    ...slack.env,
    ANTHROPIC_API_KEY: "dummy",
    ANTHROPIC_BASE_URL: vendor.url,
    REDIS_URL: redisUrl,
    LOG_LEVEL: "warn",
    // Hours of work pass in seconds here, and Slack's rate limits are not what is measured.
    TILLER_SLACK_RATE_SCALE: "100",
  };
  const files = { "tiller.yml": JSON.stringify(config) };
  const hosts = await Promise.all(range(replicas).map(() => startChild("host.js", env, files)));

  let channels = 0;
  // Each task has a channel of its own, so that none gains from another's cache or lessons.
  const channel = () => offered[0]?.channel ?? slack.addChannel(`bench-${channels++}`);
  try {
    return await work({
      slack,
      vendor,
      host: hosts[0],
      answerWith(answer) {
        model = answer;
        vendor.requests.length = 0;
      },
      request: () => openThread(slack, channel(), example ?? { request: "Write our team handbook." }),
    });
  } finally {
    await Promise.all(hosts.map((host) => host.stop()));
    await Promise.all([slack.close(), vendor.close()]);
    rmSync(folder, { recursive: true, force: true });
  }
}
