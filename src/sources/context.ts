import type { Logger } from "pino";
import type { Insight } from "../memory/memory.js";
import type { Tasks } from "../runtime/tasks.js";
import type { SlackApi } from "../slack/api.js";
import { Channels } from "../slack/channels.js";
import { People } from "../slack/people.js";
import type { SlackSettings } from "../slack/settings.js";

/** What every source works with. People and threads are in Slack, wherever an input comes from. */
export interface Context {
  api: SlackApi;
  tasks: Tasks;
  people: People;
  channels: Channels;
  settings: SlackSettings;
  insight: Insight;
  logger: Logger;
}

export function sourceContext(given: Omit<Context, "people" | "channels">): Context {
  const { api, settings } = given;
  const channels = new Channels(api);
  const approvers = { channels: settings.approvers, actions: settings.actionApprovers };
  return { ...given, channels, people: new People(api, approvers, channels) };
}
