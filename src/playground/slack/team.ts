import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { Journal } from "./journal.js";
import { mrkdwnOfTyped } from "./mrkdwn.js";
import {
  APP,
  type Channel,
  type Ephemeral,
  type Message,
  OTHER_TEAM_ID,
  type Person,
  type StoredFile,
  TEAM,
  type View,
} from "./shapes.js";

export const PEOPLE = {
  requester: "U0REQUESTER",
  teammate: "U0TEAMMATE",
  /** A member who uses Slack in Simplified Chinese, in Shanghai. */
  chinese: "U0CHINESE",
  guest: "U0GUEST",
  external: "U0EXTERNAL",
  otherBot: "U0MONITOR",
} as const;

/** The app is in all of these but `random`. Only `shared` has the external person, and `private` has no guest. */
export const CHANNELS = {
  general: "C0GENERAL",
  private: "C0LEADS",
  shared: "C0PARTNERS",
  random: "C0RANDOM",
} as const;

export const newId = (prefix: string): string => prefix + randomBytes(5).toString("hex").toUpperCase();
export const dmOf = (user: string): string => `D${user.slice(1)}`;

/** Everything that the local Slack remembers. Slack calls a workspace a team. */
export class Team {
  readonly changes = new EventEmitter<{ change: [] }>();
  readonly people: Journal<Person>;
  readonly groups: Journal<string[]>;
  readonly channels: Journal<Channel>;
  readonly messages: Journal<Message>;
  readonly ephemerals: Journal<Ephemeral>;
  readonly files: Journal<StoredFile>;
  /** Base64, by file id. */
  readonly contents: Journal<string>;
  readonly homes: Journal<View>;
  /** Each person's stack of open modals, topmost last. */
  readonly modals: Journal<View[]>;
  #lastMicros = 0;

  constructor(folder: string | undefined) {
    const changed = (): void => void this.changes.emit("change");
    this.people = new Journal("people", folder, changed);
    this.groups = new Journal("groups", folder, changed);
    this.channels = new Journal("channels", folder, changed);
    this.messages = new Journal("messages", folder, changed);
    this.ephemerals = new Journal("ephemerals", folder, changed);
    this.files = new Journal("files", folder, changed);
    this.contents = new Journal("contents", folder, changed);
    this.homes = new Journal("homes", folder, changed);
    this.modals = new Journal("modals", undefined, changed);
    if (!this.channels.get(CHANNELS.random)) this.#furnish();
  }

  /** Unique and rising, so that timestamps sort as strings. */
  nextTs(): string {
    this.#lastMicros = Math.max(this.#lastMicros + 1, Date.now() * 1000);
    return String(this.#lastMicros).replace(/\d{6}$/, ".$&");
  }

  addPerson(person: Person): string {
    this.people.set(person.id, person);
    if (person.kind !== "bot")
      this.addChannel({
        id: dmOf(person.id),
        name: "directmessage",
        kind: "dm",
        members: [person.id, APP.userId],
      });
    return person.id;
  }

  addChannel(channel: Pick<Channel, "id" | "name" | "members"> & Partial<Channel>): string {
    return this.channels.set(channel.id, { kind: "public", shared: false, archived: false, ...channel }).id;
  }

  person(id: string): Person {
    const person = this.people.get(id);
    if (!person) throw new Error(`There is no person ${id}.`);
    return person;
  }

  channel(id: string): Channel {
    const channel = this.channels.get(id);
    if (!channel) throw new Error(`There is no channel ${id}.`);
    return channel;
  }

  teamIdOf(user: string): string {
    return this.people.get(user)?.kind === "external" ? OTHER_TEAM_ID : TEAM.id;
  }

  messagesIn(channel: string): Message[] {
    return this.messages.all().filter((message) => message.channel === channel);
  }

  /** The parent, then its replies. */
  thread(channel: string, rootTs: string): Message[] {
    return this.messagesIn(channel).filter((message) => (message.thread_ts ?? message.ts) === rootTs);
  }

  /** Typed text as Slack sends it, with names turned into mentions. */
  mrkdwnOf(typed: string): string {
    const tokens = new Map([
      ...["here", "channel", "everyone"].map((range) => [`@${range}`, `<!${range}>`] as const),
      ...this.people.all().map(({ id, name }) => [`@${name.toLowerCase()}`, `<@${id}>`] as const),
      ...this.channels.all().map(({ id, name }) => [`#${name}`, `<#${id}|${name}>`] as const),
    ]);
    return mrkdwnOfTyped(typed, tokens);
  }

  #furnish(): void {
    const { requester, teammate, chinese, guest, external, otherBot } = PEOPLE;
    this.addPerson({ id: APP.userId, name: "Tiller", kind: "bot" });
    this.addPerson({ id: requester, name: "Requester", kind: "member" });
    this.addPerson({ id: teammate, name: "Teammate", kind: "member" });
    this.addPerson({
      id: chinese,
      name: "中文同事",
      kind: "member",
      locale: "zh-CN",
      timeZone: "Asia/Shanghai",
    });
    this.addPerson({ id: guest, name: "Guest", kind: "guest" });
    this.addPerson({ id: external, name: "External", kind: "external" });
    this.addPerson({ id: otherBot, name: "Monitor", kind: "bot" });
    const members = [requester, teammate, APP.userId];
    this.addChannel({
      id: CHANNELS.general,
      name: "general",
      members: [...members, chinese, guest, otherBot],
    });
    this.addChannel({ id: CHANNELS.private, name: "leads", kind: "private", members });
    this.addChannel({ id: CHANNELS.shared, name: "partners", shared: true, members: [...members, external] });
    this.addChannel({ id: CHANNELS.random, name: "random", members: [requester, teammate] });
  }
}
