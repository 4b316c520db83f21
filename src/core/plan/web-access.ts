import type { Job } from "../jobs.js";
import type { Policy } from "../policy.js";
import type { Task } from "../task.js";
import { type Channel, isGrantedTo } from "../thread/channel.js";

/** What a step's `uses` calls the web. */
export const webUse = "web";

export function hasWeb(channel: Channel, { web }: Policy): boolean {
  return isGrantedTo(channel, web.channels);
}

/**
 * A query can carry out what a model has read. A step's plan warned of that and was approved, but nobody
 * approved an answer. An answer also sees the task's files and earlier answers, so what any job read counts.
 */
export function maySearch({ base, hasReadPrivate }: Task, job: Job): boolean {
  return job.kind === "work" || (base === null && !hasReadPrivate);
}

/** Whether a plan's card has to warn of a step's queries. */
export function queriesCanLeak({ base }: Task, { web }: Policy, uses: string[]): boolean {
  return web.searches && uses.includes(webUse) && (base !== null || uses.some((name) => name !== webUse));
}
