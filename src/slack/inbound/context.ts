import type { Logger } from "pino";
import type { Insight } from "../../insight/insight.js";
import type { Tasks } from "../../runtime/tasks.js";
import type { SlackApi } from "../api.js";
import type { Channels } from "../channels.js";
import type { People } from "../people.js";
import type { SlackSettings } from "../settings.js";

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
