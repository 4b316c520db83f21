import { expect, onTestFinished } from "vitest";
import { type InstallOptions, install } from "../chaos/installation.js";
import { type Job, requestFor } from "../chaos/script.js";
import type { ModelCall } from "../chaos/vendor.js";
import { threadOf, until } from "../support/tiller.js";

/** An installation that ends with the test. No process is running yet. */
export async function installed(options: InstallOptions) {
  const installation = await install(options);
  onTestFinished(() => installation.close());
  const { slack, vendor } = installation;
  return {
    ...installation,
    /** Types the slash command, and gives the thread that it opens. */
    async ask(job: Job) {
      const before = slack.messages().length;
      await slack.command({ text: requestFor(job) });
      await until(() => expect(slack.messages().length).toBeGreaterThan(before));
      return threadOf(slack, slack.messages()[before]!);
    },
    /** The calls that the vendor has had before, by role and step. */
    repeatedCalls() {
      const same = (a: ModelCall, b: ModelCall) =>
        (["task", "role", "step", "round", "turn"] as const).every((field) => a[field] === b[field]);
      return vendor.calls
        .filter((call, at) => vendor.calls.findIndex((other) => same(call, other)) < at)
        .map(({ role, step }) => `${role} ${step}`);
    },
  };
}
