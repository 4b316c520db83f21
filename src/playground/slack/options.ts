import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import type { Json } from "./shapes.js";

/** "lostReply" does the work and then cuts the connection; "hang" does nothing and never answers. */
export type CallFault = "429" | "500" | "lostReply" | "hang" | { error: string };

export interface Faults {
  /** Asked before each Web API call. */
  call?: (call: { method: string; args: Json }) => CallFault | undefined;
  /** Asked once for each event. A lost event is not retried. */
  event?: (event: Json) => "repeat" | "lose" | undefined;
}

export interface LocalSlackOptions {
  /** Any free one by default. */
  port?: number;
  /** The host in the addresses that it gives out, when it is reached through a proxy. It listens on 127.0.0.1. */
  advertisedHost?: string;
  /** Where to keep people, messages and files across restarts. */
  dataDir?: string;
  /** In place of the manifest's. */
  scopes?: string[];
  events?: string[];
  /** HTTP mode: signed requests go here and sockets get nothing. */
  requestUrl?: string;
  rateLimits?: boolean;
  /** Multiplies rate-limit windows, event retry delays and a response_url's life: 0.01 makes a minute 0.6 s. */
  timeScale?: number;
  /** For an acknowledgement, and for using a trigger. Slack's is 3000. */
  deadlineMs?: number;
  faults?: Faults;
  /** Chooses the socket for each payload. */
  random?: () => number;
}

export interface Settings extends LocalSlackOptions {
  scopes: string[];
  events: string[];
  timeScale: number;
  deadlineMs: number;
  random: () => number;
  command: string;
  shortcut: { callback_id: string };
  botToken: string;
  appToken: string;
  signingSecret: string;
}

const manifestShape = z.object({
  features: z.object({
    slash_commands: z.tuple([z.object({ command: z.string() })]),
    shortcuts: z.tuple([z.object({ callback_id: z.string() })]),
  }),
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
  settings: z.object({ event_subscriptions: z.object({ bot_events: z.array(z.string()) }) }),
});

export const newSecret = (): string => randomBytes(16).toString("hex");

export function settingsOf(options: LocalSlackOptions): Settings {
  const manifest = manifestShape.parse(
    parse(readFileSync(new URL("../../../manifest.yml", import.meta.url), "utf8")),
  );
  return {
    ...options,
    scopes: options.scopes ?? manifest.oauth_config.scopes.bot,
    events: options.events ?? manifest.settings.event_subscriptions.bot_events,
    timeScale: options.timeScale ?? 1,
    deadlineMs: options.deadlineMs ?? 3000,
    random: options.random ?? Math.random,
    command: manifest.features.slash_commands[0].command,
    shortcut: manifest.features.shortcuts[0],
    botToken: `xoxb-local-${newSecret()}`,
    appToken: `xapp-local-${newSecret()}`,
    signingSecret: newSecret(),
  };
}
