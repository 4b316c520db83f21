import { learnFollower } from "../dist/memory/learn.js";
import { Tasks } from "../dist/runtime/tasks.js";
import { slackFollower } from "../dist/sources/slack/app.js";
import { openStore } from "../dist/store/open.js";
import { artifactTokens, prose } from "./script.js";

/**
 * Records the events of a real task, and times the commit loop alone as it takes them again.
 * @param {import("../src/runtime/tasks.js").Tasks} tasks
 * @param {import("../src/cli/services.js").Setup} setup
 */
export function recorder(tasks, { logger }) {
  let request;
  const inputs = [];
  let replayer;
  let runs = 0;

  return {
    record() {
      tasks.create = (given, extras) => Tasks.prototype.create.call(tasks, (request = given), extras);
      tasks.apply = async (id, input, extras) => {
        const applied = await Tasks.prototype.apply.call(tasks, id, input, extras);
        if (applied.ok) inputs.push({ input, working: applied.task.stage?.phase.name === "working" });
        return applied;
      };
    },

    /** A second store, so that the scheduler does not start the replayed effects. */
    async stopRecording(redisUrl) {
      delete tasks.create;
      delete tasks.apply;
      const store = await openStore({ redisUrl, dataDir: "replay", logger });
      replayer = new Tasks({ store, policy: tasks.policy, followers: [slackFollower, learnFollower] });
    },

    /** Times the transitions from the plan's approval until its last step passes. */
    async replay() {
      const taskId = `replay${runs++}`;
      await replayer.create({ ...request, taskId });
      const timed = { transitions: 0, ms: 0 };
      for (const [i, { input, working }] of inputs.entries()) {
        const artifact = Buffer.from(prose(`${taskId} ${i}`, artifactTokens));
        const event = input.type === "threadOpened" ? { ...input, thread: taskId } : input;
        // The connection to Slack must stay alive.
        await new Promise(setImmediate);
        const startMs = performance.now();
        const blobs = replayer.blobs(taskId);
        blobs.addBytes(artifact);
        const applied = await replayer.apply(taskId, event, { blobs });
        const tookMs = performance.now() - startMs;
        if (!applied.ok) throw new Error(`A replayed ${input.type} was refused: ${applied.refusal.reason}`);
        if (!working && !inputs[i - 1]?.working) continue;
        timed.transitions += 1;
        timed.ms += tookMs;
      }
      return timed;
    },
  };
}
