import type { Logger } from "pino";
import type { Insight } from "../../memory/memory.js";
import type { Tasks } from "../../runtime/tasks.js";
import type { SlackApi } from "../../slack/api.js";
import type { Channels } from "../../slack/channels.js";
import type { People } from "../../slack/people.js";
import type { SlackSettings } from "../../slack/settings.js";

export interface Context {
  api: SlackApi;
  /** Where the Web API is, which for a local Slack is also where its response URLs are. */
  apiUrl: string;
  tasks: Tasks;
  people: People;
  channels: Channels;
  settings: SlackSettings;
  insight: Insight;
  logger: Logger;
}
