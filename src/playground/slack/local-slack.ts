import { randomUUID } from "node:crypto";
import type { Block } from "./blocks.js";
import type { Delivery } from "./courier.js";
import { type Attachment, bytesOf, storeFile } from "./files.js";
import { type By, Interactions } from "./interactions.js";
import type { Parts } from "./method.js";
import { passagesOf } from "./mrkdwn.js";
import type { Faults } from "./options.js";
import {
  APP,
  type Channel,
  type Content,
  type Ephemeral,
  isTopLevel,
  type Json,
  keyOf,
  type Message,
  type MessageRef,
  type Person,
  type StoredFile,
  type View,
} from "./shapes.js";
import type { Sockets } from "./sockets.js";
import { CHANNELS, dmOf, newId, PEOPLE, type Team } from "./team.js";
import type { Call } from "./web-api.js";

export interface Saying extends By {
  /** As typed: "@Tiller" becomes a mention, and angle brackets are escaped. */
  text?: string;
  channel?: string;
  /** Any message of the thread to reply in. */
  thread?: MessageRef;
  files?: Attachment[];
  blocks?: unknown[];
  attachments?: Json[];
  /** Laid over the message unchecked: another subtype, file stubs, text as Slack encodes it. */
  raw?: Json;
}

/** The local Slack as its people use and see it. The page and the tests both drive it through this. */
export class LocalSlack extends Interactions {
  readonly people = PEOPLE;
  readonly channels = CHANNELS;
  readonly botUserId = APP.userId;
  readonly env: Record<"SLACK_BOT_TOKEN" | "SLACK_APP_TOKEN" | "SLACK_API_URL", string>;
  readonly signingSecret: string;
  readonly deliveries: Delivery[];
  readonly sockets: Pick<Sockets, "count" | "drop" | "silence" | "refresh">;
  readonly team: Team;

  constructor(
    parts: Parts,
    readonly calls: Call[],
    readonly close: () => Promise<void>,
  ) {
    super(parts);
    const { settings, origin } = parts;
    this.env = {
      SLACK_BOT_TOKEN: settings.botToken,
      SLACK_APP_TOKEN: settings.appToken,
      SLACK_API_URL: `${origin}/api/`,
    };
    this.signingSecret = settings.signingSecret;
    this.deliveries = parts.courier.deliveries;
    this.sockets = parts.sockets;
    this.team = parts.team;
  }

  /** Its events go out in the background; `delivered()` waits for them. */
  say({
    user = PEOPLE.requester,
    text = "",
    thread,
    files = [],
    blocks,
    attachments,
    raw,
    ...rest
  }: Saying): Message {
    const channel = thread?.channel ?? rest.channel ?? CHANNELS.general;
    this.requireMember(user, channel);
    const fromBot = this.team.person(user).kind === "bot";
    return this.parts.chat.post({
      user,
      channel,
      thread_ts: thread && this.#current(thread).ts,
      ...(fromBot ? { bot_id: `B${user.slice(1)}` } : { client_msg_id: randomUUID() }),
      ...this.#typed(text),
      ...(blocks && { blocks: blocks as Block[] }),
      ...(files.length > 0 && {
        subtype: "file_share",
        files: files.map((file) => storeFile(this.team, user, file)),
      }),
      attachments,
      ...raw,
    });
  }

  edit(message: MessageRef, text: string): Message {
    return this.parts.chat.edit(this.#current(message), this.#typed(text));
  }

  /** Deletes anyone's message, as an admin can. */
  remove(message: MessageRef): void {
    this.parts.chat.remove(this.#current(message));
  }

  /** Resolves when everything sent to the app so far is acknowledged or overdue. */
  delivered(): Promise<void> {
    return this.parts.courier.delivered();
  }

  /** The top level of a channel, oldest first. */
  messages(channel: string = CHANNELS.general): Message[] {
    return this.team.messagesIn(channel).filter(isTopLevel);
  }

  /** The whole thread that a message is in, parent first. */
  thread({ channel, ts, thread_ts }: MessageRef & { thread_ts?: string }): Message[] {
    return this.team.thread(channel, thread_ts ?? ts);
  }

  ephemerals(user: string = PEOPLE.requester): Ephemeral[] {
    return this.team.ephemerals.all().filter(({ visibleTo }) => visibleTo === user);
  }

  modal(user: string = PEOPLE.requester): View | undefined {
    return this.team.modals.get(user)?.at(-1);
  }

  home(user: string = PEOPLE.requester): View | undefined {
    return this.team.homes.get(user);
  }

  /** The files that the app has uploaded. */
  uploads(): StoredFile[] {
    return this.team.files.all().filter(({ user }) => user === APP.userId);
  }

  contentOf({ id }: { id: string }): Buffer {
    const content = bytesOf(this.team, id);
    if (!content) throw new Error(`There is no file ${id}.`);
    return content;
  }

  /** The channel of a person's direct messages with the app. */
  dm(user: string = PEOPLE.requester): string {
    return dmOf(user);
  }

  /** The new person joins #general, or if external the shared channel. */
  addPerson(name: string, kind: Person["kind"] = "member"): string {
    const id = this.team.addPerson({ id: newId("U"), name, kind });
    this.invite(kind === "external" ? CHANNELS.shared : CHANNELS.general, id);
    return id;
  }

  addGroup(members: string[], id = newId("S")): string {
    this.team.groups.set(id, members);
    return id;
  }

  /** Public, with the requester, the teammate and the app in it, unless told otherwise. */
  addChannel(name: string, traits: Partial<Channel> = {}): string {
    return this.team.addChannel({
      id: newId("C"),
      name,
      members: [PEOPLE.requester, PEOPLE.teammate, APP.userId],
      ...traits,
    });
  }

  invite(id: string, user: string = APP.userId): void {
    const channel = this.team.channel(id);
    this.team.channels.set(id, { ...channel, members: [...new Set([...channel.members, user])] });
  }

  kick(id: string, user: string = APP.userId): void {
    const channel = this.team.channel(id);
    this.team.channels.set(id, { ...channel, members: channel.members.filter((member) => member !== user) });
  }

  archive(id: string, archived = true): void {
    this.team.channels.set(id, { ...this.team.channel(id), archived });
  }

  setFaults(faults: Faults): void {
    this.parts.settings.faults = faults;
  }

  /** Switches to HTTP mode, for an app whose port is known only after it starts. */
  deliverTo(requestUrl: string): void {
    this.parts.settings.requestUrl = requestUrl;
  }

  #current(ref: MessageRef): Message {
    const message = this.team.messages.get(keyOf(ref));
    if (!message) throw new Error("That message has been deleted.");
    return message;
  }

  #typed(typed: string): Content {
    const text = this.team.mrkdwnOf(typed);
    return {
      text,
      blocks: text ? [{ type: "rich_text", block_id: newId(""), elements: passagesOf(text) }] : undefined,
    };
  }
}
