import { z } from "zod";
import type { Chat } from "./chat.js";
import type { Courier } from "./courier.js";
import { jsonOf } from "./http.js";
import type { Settings } from "./options.js";
import type { ResponseUrls } from "./response-urls.js";
import { APP, type Channel, type Json } from "./shapes.js";
import type { Sockets } from "./sockets.js";
import type { Team } from "./team.js";
import { problemsOf, type Refusal, refuse } from "./validate.js";

/** The parts of one running local Slack. */
export interface Parts {
  origin: string;
  settings: Settings;
  team: Team;
  chat: Chat;
  sockets: Sockets;
  courier: Courier;
  responseUrls: ResponseUrls;
  triggers: Map<string, { user: string; atMs: number; used: boolean }>;
  /** Files between the first and the last step of an upload. */
  uploads: Map<string, { name: string; length: number; content?: Buffer }>;
}

export type Answer = Json | Refusal;

export interface Method {
  perMinute: number;
  scope?: string;
  run(args: Json, parts: Parts): Answer;
}

export function method<Args>(
  limits: Omit<Method, "run">,
  shape: z.ZodType<Args>,
  run: (args: Args, parts: Parts) => Answer,
): Method {
  return {
    ...limits,
    run(args, parts) {
      const parsed = shape.safeParse(args);
      return parsed.success
        ? run(parsed.data, parts)
        : refuse("invalid_arguments", ...problemsOf(parsed.error));
    },
  };
}

/** Forms carry structures, numbers and booleans as JSON inside a string. */
export function encoded<Value>(shape: z.ZodType<Value>): z.ZodType<Value> {
  return z.preprocess((value) => (typeof value === "string" ? (jsonOf(value) ?? value) : value), shape);
}

export const flag = encoded(z.union([z.boolean(), z.literal([0, 1]).transform(Boolean)])).optional();

/** A private conversation that the app is not in does not exist for it. */
export function visibleChannel(team: Team, id: string): Channel | Refusal {
  const channel = team.channels.get(id);
  return channel && (channel.kind === "public" || channel.members.includes(APP.userId))
    ? channel
    : refuse("channel_not_found");
}

export function writableChannel(team: Team, id: string): Channel | Refusal {
  const channel = visibleChannel(team, id);
  if ("error" in channel) return channel;
  if (channel.archived) return refuse("is_archived");
  return channel.members.includes(APP.userId) ? channel : refuse("not_in_channel");
}
