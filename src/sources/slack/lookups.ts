import { JobFault } from "../../core/kernel/fault.js";
import type { Task } from "../../core/task.js";
import type { ChannelQuery, ChannelReading } from "../../core/thread/channel.js";
import { failureText } from "../../slack/failure-text.js";
import { readChannel } from "../../slack/reading/channel.js";
import { sentence } from "../../text/sentence.js";
import type { Context } from "../context.js";

/** What jobs may ask of Slack. The channel and the person come from the task, and never from a model. */
export function slackLookups({ api, people, channels }: Context): {
  readChannel(task: Task, query: ChannelQuery, signal: AbortSignal): Promise<ChannelReading>;
  timeZoneOf(task: Task): Promise<string>;
} {
  return {
    readChannel: (task, query, signal) =>
      readChannel({ api, people, channels, channel: task.channel.id, signal }, query),
    async timeZoneOf({ requester }) {
      const profile = await people.profile(requester);
      if (profile.ok) return profile.value.timeZone;
      const cause = sentence("schedules.zoneUnknown", { failure: failureText(profile) });
      throw new JobFault({ kind: "passing", cause, retryAfterMs: null });
    },
  };
}
