import { z } from "zod";
import { Posted } from "./messages.js";

const Named = z.object({ id: z.string() });
const responseUrl = z.string().nullable().catch(null);

export const Command = z.object({
  user_id: z.string(),
  channel_id: z.string(),
  text: z.string().catch(""),
  trigger_id: z.string(),
  response_url: responseUrl,
});
export type Command = z.infer<typeof Command>;

export const Shortcut = z.object({
  callback_id: z.literal("start_task"),
  user: Named,
  channel: Named,
  message: Posted,
  trigger_id: z.string(),
  response_url: responseUrl,
});

export const HomeOpened = z.object({
  type: z.literal("app_home_opened"),
  tab: z.literal("home"),
  user: z.string(),
  event_ts: z.string(),
});

export const Click = z.object({
  user: Named,
  channel: Named.nullish(),
  message: z.object({ ts: z.string(), thread_ts: z.string().optional() }).nullish(),
  view: z.looseObject({ id: z.string(), hash: z.string().optional() }).nullish(),
  actions: z.array(
    z.looseObject({ action_id: z.string(), action_ts: z.string().catch(""), value: z.string().optional() }),
  ),
  trigger_id: z.string(),
  response_url: responseUrl,
});
export type Click = z.infer<typeof Click>;

export const Submission = z.object({
  user: Named,
  view: z.looseObject({
    id: z.string(),
    callback_id: z.string().catch(""),
    private_metadata: z.string().catch(""),
  }),
});
export type Submission = z.infer<typeof Submission>;
