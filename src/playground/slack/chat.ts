import type { Courier } from "./courier.js";
import {
  APP,
  type Content,
  type Ephemeral,
  type Json,
  keyOf,
  type Message,
  type SharedFile,
  TEAM,
} from "./shapes.js";
import type { Team } from "./team.js";

export const FROM_APP = { user: APP.userId, bot_id: APP.botId, app_id: APP.id };

const CHANNEL_TYPES = { public: "channel", private: "group", dm: "im" };
const SUBSCRIPTIONS = { public: "message.channels", private: "message.groups", dm: "message.im" };

type Draft = Omit<Message, "type" | "ts">;

/** Every change to a conversation, whoever makes it, and the events that tell the app. */
export class Chat {
  constructor(
    private readonly team: Team,
    private readonly courier: Courier,
    private readonly origin: string,
  ) {}

  post(draft: Draft): Message {
    const { team } = this;
    const parent = this.#parentOf(draft);
    const teamId = team.teamIdOf(draft.user);
    const place = {
      team: teamId,
      ...(team.channel(draft.channel).shared && { user_team: teamId, source_team: teamId }),
      thread_ts: parent?.ts,
      parent_user_id: parent?.user,
    };
    const message = this.#save({ type: "message", ts: team.nextTs(), ...draft, ...place });
    for (const { id } of message.files ?? []) {
      const file = team.files.get(id);
      if (file)
        team.files.set(id, {
          ...file,
          share: { channel: message.channel, ts: message.ts, thread_ts: parent?.ts },
        });
    }
    if (parent) this.#recount(parent, 1, { latest_reply: message.ts });
    this.#announce(message, { ...this.onWire(message), event_ts: message.ts });
    this.#announceMention(message);
    return message;
  }

  edit(previous: Message, changes: Partial<Message>): Message {
    const message = this.#replace(previous, {
      ...previous,
      ...changes,
      edited: { user: previous.user, ts: this.team.nextTs() },
    });
    this.#announceMention(message);
    return message;
  }

  /** A parent with replies leaves a tombstone, which goes with its last reply. */
  remove(message: Message): void {
    const { channel, ts, thread_ts, reply_count } = message;
    if (reply_count) {
      const text = "This message was deleted.";
      this.#replace(message, {
        type: "message",
        subtype: "tombstone",
        user: "USLACKBOT",
        text,
        channel,
        ts,
        thread_ts,
        reply_count,
      });
      return;
    }
    this.team.messages.delete(keyOf(message));
    this.#announceHidden(message, { subtype: "message_deleted", deleted_ts: ts });
    const parent = this.#parentOf(message);
    const recounted = parent && this.#recount(parent, -1);
    if (recounted?.subtype === "tombstone" && !recounted.reply_count) this.remove(recounted);
  }

  whisper(visibleTo: string, channel: string, content: Content & { thread_ts?: string }): Ephemeral {
    const message: Ephemeral = {
      type: "message",
      ...FROM_APP,
      ...content,
      channel,
      ts: this.team.nextTs(),
      visibleTo,
    };
    return this.team.ephemerals.set(keyOf(message), message);
  }

  /** As the app sees it. Addresses are added here because the port changes between runs. */
  onWire({ channel: _channel, ...message }: Message): Json {
    return { ...message, files: message.files?.map((file) => this.fileOnWire(file)) };
  }

  fileOnWire(file: SharedFile): Json {
    if (file.name === undefined) return { ...file };
    const stored = this.team.files.get(file.id);
    const folder = `${this.origin}/files-pri/${TEAM.id}-${file.id}`;
    const name = encodeURIComponent(file.name);
    return {
      ...(stored && {
        mode: "hosted",
        file_access: "visible",
        filetype: file.name.split(".").slice(1).at(-1) ?? "",
        url_private: `${folder}/${name}`,
        url_private_download: `${folder}/download/${name}`,
        permalink: `${TEAM.url}files/${stored.user}/${file.id}/${name}`,
      }),
      ...file,
    };
  }

  #save(message: Message): Message {
    return this.team.messages.set(keyOf(message), message);
  }

  /** A reply to a reply joins its thread. With no such message, Slack posts at the top level. */
  #parentOf({ channel, thread_ts }: Draft): Message | undefined {
    const target = thread_ts ? this.team.messages.get(keyOf({ channel, ts: thread_ts })) : undefined;
    return target && this.team.messages.get(keyOf({ channel, ts: target.thread_ts ?? target.ts }));
  }

  #recount(parent: Message, change: number, more?: Json): Message {
    return this.#save({
      ...parent,
      ...more,
      thread_ts: parent.ts,
      reply_count: (parent.reply_count ?? 0) + change,
    });
  }

  #replace(previous: Message, message: Message): Message {
    this.#save(message);
    this.#announceHidden(previous, { subtype: "message_changed", message: this.onWire(message) });
    return message;
  }

  #announceHidden(previous: Message, change: Json): void {
    const ts = this.team.nextTs();
    this.#announce(previous, {
      type: "message",
      hidden: true,
      ts,
      event_ts: ts,
      previous_message: this.onWire(previous),
      ...change,
    });
  }

  #announce({ channel }: Message, event: Json): void {
    const { kind, members, shared } = this.team.channel(channel);
    if (!members.includes(APP.userId)) return;
    this.courier.announce(
      SUBSCRIPTIONS[kind],
      { ...event, channel, channel_type: CHANNEL_TYPES[kind] },
      shared,
    );
  }

  #announceMention(message: Message): void {
    const { id, kind, members, shared } = this.team.channel(message.channel);
    if (kind === "dm" || !members.includes(APP.userId) || !message.text.includes(`<@${APP.userId}>`)) return;
    const event = {
      ...this.onWire(message),
      type: "app_mention",
      subtype: undefined,
      channel: id,
      event_ts: message.ts,
    };
    this.courier.announce("app_mention", event, shared);
  }
}
