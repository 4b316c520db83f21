import { type LocalSlack, startLocalSlack } from "#tiller/playground/slack/server.js";
import type { VendorServer } from "#tiller/playground/vendors/server.js";
import { type Host, startHost } from "./child.js";
import { withFolder } from "./folder.js";
import { type Script, startModels } from "./models.js";
import { openThread, type Thread } from "./thread.js";

export interface Installation {
  slack: LocalSlack;
  vendor: VendorServer;
  host: Host;
  /** Sets the stand-in's answers, and forgets its earlier requests. */
  prepare(script: Script): void;
  /** Prepares, and starts a task. */
  request: (script: Script) => Promise<Thread>;
}

/** Only limits that would stop to ask a person are raised. */
const limits = {
  runningTasksPerPerson: 1000,
  startingBudgetUsd: 400,
  budgetCeilingUsd: 400,
  dailyBudgetUsd: 100_000,
};

/** Lends `work` a Tiller in its own process, between a local Slack and a vendor stand-in in this one. */
export function withInstallation<T>(
  redisUrl: string | undefined,
  work: (installation: Installation) => Promise<T>,
): Promise<T> {
  return withFolder({ "tiller.yml": JSON.stringify({ limits }) }, async (folder) => {
    // On a busy machine a late acknowledgement must not fail the run.
    const slack = await startLocalSlack({ deadlineMs: 60_000 });
    let current: Script = () => ({});
    const { vendor, env } = await startModels((label) => current(label));
    const host = await startHost(folder, {
      ...slack.env,
      ...env,
      REDIS_URL: redisUrl,
      // Hours of work pass in seconds here, and Slack's rate limits are not what is measured.
      TILLER_SLACK_RATE_SCALE: "100",
    });
    let channels = 0;
    const prepare = (script: Script): void => {
      current = script;
      vendor.requests.length = 0;
    };
    const request = (script: Script): Promise<Thread> => {
      prepare(script);
      // Each task has a channel of its own, so that none gains from another's cache or lessons.
      return openThread(slack, slack.addChannel(`bench-${channels++}`), "Write our team handbook.");
    };
    try {
      return await work({ slack, vendor, host, prepare, request });
    } finally {
      await host.stop();
      await Promise.all([slack.close(), vendor.close()]);
    }
  });
}
