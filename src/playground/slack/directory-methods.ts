import { z } from "zod";
import { type Answer, encoded, flag, type Method, method, type Parts, visibleChannel } from "./method.js";
import {
  APP,
  type Channel,
  isTopLevel,
  type Json,
  keyOf,
  type Message,
  type Person,
  TEAM,
} from "./shapes.js";
import { type Refusal, refuse } from "./validate.js";

/** Slack may return fewer than were asked for, so only the cursor says whether there is more. */
const PAGE_SIZE = 200;
const SCOPE_FAMILIES = { public: "channels", private: "groups", dm: "im" };
const TYPE_NAMES = { public: "public_channel", private: "private_channel", dm: "im" };

const paging = z.object({ cursor: z.string().optional(), limit: encoded(z.int().min(1)).default(100) });
const inChannel = paging.extend({ channel: z.string() });
const reading = inChannel.extend({
  oldest: z.coerce.number().optional(),
  latest: z.coerce.number().optional(),
  inclusive: flag,
  include_all_metadata: flag,
});

function pageOf<Item>(
  items: Item[],
  { cursor, limit }: z.infer<typeof paging>,
  present: (page: Item[]) => Json,
): Answer {
  const start = cursor ? Number(/^next:(\d+)$/.exec(Buffer.from(cursor, "base64").toString())?.[1]) : 0;
  if (Number.isNaN(start)) return refuse("invalid_cursor");
  const end = start + Math.min(limit, PAGE_SIZE);
  const has_more = end < items.length;
  return {
    ...present(items.slice(start, end)),
    has_more,
    response_metadata: { next_cursor: has_more ? btoa(`next:${end}`) : "" },
  };
}

function readable({ team, settings }: Parts, id: string, access: "read" | "history"): Channel | Refusal {
  const channel = visibleChannel(team, id);
  if ("error" in channel) return channel;
  const scope = `${SCOPE_FAMILIES[channel.kind]}:${access}`;
  if (!settings.scopes.includes(scope)) return refuse("missing_scope", scope);
  return access === "history" && !channel.members.includes(APP.userId) ? refuse("not_in_channel") : channel;
}

function within(
  { oldest = 0, latest = Infinity, inclusive }: z.infer<typeof reading>,
  { ts }: Message,
): boolean {
  return inclusive
    ? Number(ts) >= oldest && Number(ts) <= latest
    : Number(ts) > oldest && Number(ts) < latest;
}

function messagesOnWire(messages: Message[], args: z.infer<typeof reading>, { chat }: Parts): Json {
  const metadataOf = ({ metadata }: Message): unknown =>
    args.include_all_metadata ? metadata : metadata && { event_type: metadata.event_type };
  return {
    messages: messages.map((message) => ({ ...chat.onWire(message), metadata: metadataOf(message) })),
  };
}

function channelOnWire({ id, name, kind, members, shared, archived }: Channel): Json {
  if (kind === "dm") return { id, is_im: true, is_archived: archived, user: members[0] };
  return {
    id,
    name,
    is_channel: true,
    is_im: false,
    is_mpim: false,
    is_private: kind === "private",
    is_archived: archived,
    is_member: members.includes(APP.userId),
    is_shared: shared,
    is_ext_shared: shared,
  };
}

function personOnWire(
  { id, name, kind, timeZone = "Etc/UTC", deactivated = false }: Person,
  teamId: string,
): Json {
  return {
    id,
    team_id: teamId,
    name: name.toLowerCase(),
    real_name: name,
    deleted: deactivated,
    tz: timeZone,
    tz_offset: 0,
    profile: { real_name: name, display_name: name, team: teamId },
    is_bot: kind === "bot",
    ...(kind !== "external" && {
      is_admin: false,
      is_restricted: kind === "guest",
      is_ultra_restricted: false,
    }),
  };
}

export const directoryMethods: Record<string, Method> = {
  "auth.test": method({ perMinute: 600 }, z.object({}), () => ({
    url: TEAM.url,
    team: "Playground",
    team_id: TEAM.id,
    user: "tiller",
    user_id: APP.userId,
    bot_id: APP.botId,
    is_enterprise_install: false,
  })),

  "apps.connections.open": method({ perMinute: 1 }, z.object({}), (_args, { origin, sockets }) => ({
    url: `${origin.replace("http", "ws")}${sockets.newTicket()}?app_id=${APP.id}`,
  })),

  "conversations.history": method({ perMinute: 50 }, reading, (args, parts) => {
    const channel = readable(parts, args.channel, "history");
    if ("error" in channel) return channel;
    const messages = parts.team
      .messagesIn(channel.id)
      .filter((message) => isTopLevel(message) && within(args, message));
    return pageOf(messages.reverse(), args, (page) => messagesOnWire(page, args, parts));
  }),

  "conversations.replies": method({ perMinute: 50 }, reading.extend({ ts: z.string() }), (args, parts) => {
    const channel = readable(parts, args.channel, "history");
    if ("error" in channel) return channel;
    const parent = parts.team.messages.get(keyOf(args));
    if (!parent) return refuse("thread_not_found");
    // The message asked for leads every page, and a reply has no replies of its own.
    const replies = parts.team
      .thread(channel.id, args.ts)
      .slice(1)
      .filter((reply) => within(args, reply));
    return pageOf(replies, args, (page) => messagesOnWire([parent, ...page], args, parts));
  }),

  "conversations.info": method({ perMinute: 50 }, inChannel, (args, parts) => {
    const channel = readable(parts, args.channel, "read");
    return "error" in channel ? channel : { channel: channelOnWire(channel) };
  }),

  "conversations.members": method({ perMinute: 100 }, inChannel, (args, parts) => {
    const channel = readable(parts, args.channel, "read");
    return "error" in channel ? channel : pageOf(channel.members, args, (members) => ({ members }));
  }),

  "users.conversations": method(
    { perMinute: 50 },
    paging.extend({
      user: z.string().default(APP.userId),
      types: z.string().default("public_channel"),
      exclude_archived: flag,
    }),
    (args, { team, settings }) => {
      if (!team.people.get(args.user)) return refuse("user_not_found");
      const types = args.types.split(",").map((type) => type.trim());
      const scopes = types.map(
        (type) => `${{ public_channel: "channels", private_channel: "groups" }[type] ?? type}:read`,
      );
      const missing = scopes.find((scope) => !settings.scopes.includes(scope));
      if (missing) return refuse("missing_scope", missing);
      const channels = team.channels
        .all()
        .filter(({ kind, members }) => types.includes(TYPE_NAMES[kind]) && members.includes(args.user))
        .filter(
          ({ id, archived }) =>
            !("error" in visibleChannel(team, id)) && !(archived && args.exclude_archived),
        );
      return pageOf(channels, args, (page) => ({ channels: page.map(channelOnWire) }));
    },
  ),

  "users.info": method(
    { scope: "users:read", perMinute: 100 },
    z.object({ user: z.string(), include_locale: flag }),
    ({ user, include_locale }, { team }) => {
      const person = team.people.get(user);
      if (!person) return refuse("user_not_found");
      const locale = include_locale ? { locale: person.locale ?? "en-US" } : {};
      return { user: { ...personOnWire(person, team.teamIdOf(user)), ...locale } };
    },
  ),

  "usergroups.users.list": method(
    { scope: "usergroups:read", perMinute: 20 },
    z.object({ usergroup: z.string() }),
    ({ usergroup }, { team }) => {
      const users = team.groups.get(usergroup);
      return users ? { users } : refuse("no_such_subteam");
    },
  ),
};
