import { randomUUID } from "node:crypto";
import { dueIndex, lanes, type Scheduler } from "../work.js";
import { Dispatcher, type SchedulerOptions, settledWithin } from "./dispatcher.js";
import { LaneRunner } from "./lane-runner.js";

const handOverMs = 1000;

/** Runs the store's due work. Each replica has one, and their claims keep them from running the same work. */
export function openScheduler(options: SchedulerOptions): Scheduler {
  const dispatcher = new Dispatcher(options);
  const replica = randomUUID();
  const byIndex = new Map<string, LaneRunner>();
  return {
    async start(handlers) {
      if (dispatcher.stopping) return;
      dispatcher.handlers = handlers;
      for (const lane of lanes)
        byIndex.set(dueIndex(lane), new LaneRunner(lane, replica, dispatcher, options));
    },
    notice(changes) {
      for (const { index, score } of changes) if (score !== null) byIndex.get(index)?.alarm.ringBy(score);
    },
    async stop() {
      const all = [...byIndex.values()];
      byIndex.clear();
      for (const lane of all) lane.alarm.stop();
      await dispatcher.stop();
      await settledWithin(
        handOverMs,
        all.map((lane) => lane.handOver()),
      );
    },
  };
}
