import type { Step } from "../step.js";

/** Format 1 remembered only commands that failed. Now any call is, under its tool's name. */
export const toolCalls: Step = {
  task(task) {
    for (const { loop } of task.effects) {
      loop.failedCalls = loop.failedCommands.map((command: string) => `run ${command}`);
      delete loop.failedCommands;
    }
  },
};
