import { z } from "zod";
import type { CallOptions, Outcome, SlackApi } from "./api.js";
import { Lookups } from "./lookups.js";

export interface Channel {
  id: string;
  /** Without the #. Null for a direct message. */
  name: string | null;
  kind: "public" | "private" | "direct" | "group";
  botIsMember: boolean;
  archived: boolean;
  /** Shared with another organisation, or about to be. */
  external: boolean;
}

const flag = z.boolean().catch(false);
const Conversation = z.object({
  id: z.string(),
  name: z.string().nullable().catch(null),
  is_im: flag,
  is_mpim: flag,
  is_private: flag,
  is_member: flag,
  is_archived: flag,
  is_ext_shared: flag,
  is_pending_ext_shared: flag,
});

const maxPages = 20;

export class Channels {
  readonly #api: SlackApi;
  readonly #channels = new Lookups<Channel>({ max: 2_000, ttlMs: 30_000 });

  constructor(api: SlackApi) {
    this.#api = api;
  }

  /** A private conversation that the bot is not in is refused with `channel_not_found`. */
  async info(id: string, options?: CallOptions): Promise<Outcome<Channel>> {
    const outcome = await this.#channels.get(id, async () => {
      const reply = await this.#api.call("conversations.info", { channel: id }, options);
      return reply.ok ? channelOf(reply.value.channel) : reply;
    });
    // Not cached, since someone who is told to invite the bot or unarchive the channel will try again at once.
    if (outcome.ok && (!outcome.value.botIsMember || outcome.value.archived)) this.#channels.forget(id);
    return outcome;
  }

  /**
   * The ids of the conversations that a person is in, among those that the bot can see. It decides
   * what they are shown, so it is never cached. Past 20,000 the rest count as not joined.
   */
  async joinedBy(user: string): Promise<Outcome<Set<string>>> {
    const joined = new Set<string>();
    let cursor: string | undefined;
    for (let page = 0; page < maxPages; page++) {
      const types = "public_channel,private_channel,im";
      const reply = await this.#api.call("users.conversations", { user, types, limit: 999, cursor });
      if (!reply.ok) return reply;
      for (const { id } of reply.value.channels ?? []) if (id) joined.add(id);
      cursor = reply.value.response_metadata?.next_cursor;
      if (!cursor) break;
    }
    return { ok: true, value: joined };
  }
}

function channelOf(raw: unknown): Outcome<Channel> {
  const { data } = Conversation.safeParse(raw);
  if (!data) return { ok: false, kind: "unknown", cause: "the reply described no channel" };
  const value: Channel = {
    id: data.id,
    name: data.name,
    kind: kindOf(data),
    // Slack describes a direct message only to its two members, and leaves the flag out.
    botIsMember: data.is_member || data.is_im,
    archived: data.is_archived,
    external: data.is_ext_shared || data.is_pending_ext_shared,
  };
  return { ok: true, value };
}

function kindOf(conversation: z.infer<typeof Conversation>): Channel["kind"] {
  if (conversation.is_im) return "direct";
  if (conversation.is_mpim) return "group";
  return conversation.is_private ? "private" : "public";
}
