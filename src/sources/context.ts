import type { Logger } from "pino";
import type { ChannelReports } from "../memory/memory.js";
import type { Tasks } from "../runtime/tasks.js";
import type { SlackApi } from "../slack/api.js";
import { Channels } from "../slack/channels.js";
import { People } from "../slack/people.js";
import type { SlackSettings } from "../slack/settings.js";
import { type Catalog, en } from "../text/en/index.js";
import { catalogFor } from "../text/languages.js";

/** What every source works with. People and threads are in Slack, wherever an input comes from. */
export interface Context {
  api: SlackApi;
  tasks: Tasks;
  people: People;
  channels: Channels;
  settings: SlackSettings;
  reports: ChannelReports;
  logger: Logger;
  /** The catalog for private replies. `speakingTo` sets it to one person's language. */
  t: Catalog;
}

export function sourceContext(given: Omit<Context, "people" | "channels" | "t">): Context {
  const { api, settings } = given;
  const channels = new Channels(api);
  const approvers = { channels: settings.approvers, actions: settings.actionApprovers };
  return { ...given, channels, t: en, people: new People(api, approvers, channels) };
}

/** The same context, with the catalog for this person's Slack locale. English if Slack cannot be asked. */
export async function speakingTo<C extends Context>(context: C, user: string | undefined): Promise<C> {
  const profile = user === undefined ? null : await context.people.profile(user);
  return { ...context, t: catalogFor(profile?.ok ? profile.value.locale : null) };
}
