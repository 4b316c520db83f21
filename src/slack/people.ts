import { z } from "zod";
import type { Person } from "../core/kernel/person.js";
import type { CallOptions, Identity, Outcome, SlackApi } from "./api.js";
import { Channels } from "./channels.js";
import { Lookups } from "./lookups.js";

/** Every list holds user ids (U… or W…) and user-group ids (S…). */
export interface Approvers {
  /** By channel id or `#name`. */
  channels: Record<string, readonly string[]>;
  /** By the name of an operator's action. */
  actions: Record<string, readonly string[]>;
}

export interface Profile {
  id: string;
  /** Chosen by its owner, so it is untrusted text. */
  name: string;
  standing: Person["standing"];
  deactivated: boolean;
  /** The language that they use Slack in, such as `zh-CN`. Empty if Slack does not say. */
  locale: string;
  /** An IANA name. UTC if Slack does not say. */
  timeZone: string;
}

const flag = z.boolean().catch(false);
const text = z.string().catch("");
const User = z.object({
  id: z.string(),
  team_id: text,
  name: text,
  real_name: text,
  locale: text,
  tz: text,
  deleted: flag,
  is_bot: flag,
  is_restricted: flag,
  is_ultra_restricted: flag,
  is_stranger: flag,
  enterprise_id: text,
  enterprise_user: z.object({ enterprise_id: text }).nullish(),
  profile: z.object({ display_name: text, real_name: text }).nullish(),
});
type User = z.infer<typeof User>;

/** How long a change of standing or of a group's members can go unnoticed. */
const ttlMs = 60_000;

export class People {
  readonly #api: SlackApi;
  readonly #approvers: Approvers;
  readonly #channels: Channels;
  readonly #profiles = new Lookups<Profile>({ max: 5_000, ttlMs });
  readonly #groups = new Lookups<string[]>({ max: 200, ttlMs });
  readonly #handles = new Lookups<Map<string, string>>({ max: 1, ttlMs });

  constructor(
    api: SlackApi,
    approvers: Approvers = { channels: {}, actions: {} },
    channels = new Channels(api),
  ) {
    this.#api = api;
    this.#approvers = approvers;
    this.#channels = channels;
  }

  profile(id: string, options?: CallOptions): Promise<Outcome<Profile>> {
    return this.#profiles.get(id, async () => {
      const reply = await this.#api.call("users.info", { user: id, include_locale: true }, options);
      if (!reply.ok) return reply;
      const { data: user } = User.safeParse(reply.value.user);
      if (!user) return { ok: false, kind: "unknown", cause: "the reply described no user" };
      const name = user.profile?.display_name || user.profile?.real_name || user.real_name || user.name || id;
      const standing = standingOf(user, this.#api.identity);
      return {
        ok: true,
        value: {
          id,
          name,
          standing,
          deactivated: user.deleted,
          locale: user.locale,
          timeZone: user.tz || "UTC",
        },
      };
    });
  }

  /** Every user group's handle, by its id. */
  groupHandles(options?: CallOptions): Promise<Outcome<Map<string, string>>> {
    return this.#handles.get("all", async () => {
      const reply = await this.#api.call("usergroups.list", {}, options);
      if (!reply.ok) return reply;
      const groups = reply.value.usergroups ?? [];
      return { ok: true, value: new Map(groups.map(({ id = "", handle = "" }) => [id, handle])) };
    });
  }

  /** Only a full member is ever an approver, whatever the lists say. */
  async identify(id: string, channel: string): Promise<Outcome<Person>> {
    const profile = await this.profile(id);
    if (!profile.ok) return profile;
    const person: Person = { id, standing: profile.value.standing, approver: false, actions: [] };
    if (person.standing !== "member") return { ok: true, value: person };

    const approvers = await this.approversOf(channel);
    const approver = approvers.ok ? await this.#isListed(id, approvers.value) : approvers;
    if (!approver.ok) return approver;
    for (const [action, list] of Object.entries(this.#approvers.actions)) {
      const listed = await this.#isListed(id, list);
      if (!listed.ok) return listed;
      if (listed.value) person.actions.push(action);
    }
    return { ok: true, value: { ...person, approver: approver.value } };
  }

  /** The users and user groups that are configured for a channel, under its id or its name. */
  async approversOf(channel: string): Promise<Outcome<string[]>> {
    const lists = this.#approvers.channels;
    const byId = [...(lists[channel] ?? [])];
    if (!Object.keys(lists).some((key) => key.startsWith("#"))) return { ok: true, value: byId };
    const info = await this.#channels.info(channel);
    if (!info.ok) return isRefusal(info, "channel_not_found") ? { ok: true, value: byId } : info;
    const byName = info.value.name === null ? [] : (lists[`#${info.value.name}`] ?? []);
    return { ok: true, value: [...new Set([...byId, ...byName])] };
  }

  async #isListed(id: string, list: readonly string[]): Promise<Outcome<boolean>> {
    if (list.includes(id)) return { ok: true, value: true };
    for (const group of list.filter((entry) => entry.startsWith("S"))) {
      const members = await this.#membersOf(group);
      if (!members.ok) return members;
      if (members.value.includes(id)) return { ok: true, value: true };
    }
    return { ok: true, value: false };
  }

  #membersOf(usergroup: string): Promise<Outcome<string[]>> {
    return this.#groups.get(usergroup, async () => {
      const reply = await this.#api.call("usergroups.users.list", { usergroup });
      if (reply.ok) return { ok: true, value: reply.value.users ?? [] };
      // A group that is gone has no members. Failing here would lock everyone out of every task.
      return isRefusal(reply, "no_such_subteam") ? { ok: true, value: [] } : reply;
    });
  }
}

/** A deactivated account has left the organisation, and counts as external. */
function standingOf(user: User, home: Identity): Person["standing"] {
  // Slackbot is the one bot that Slack does not flag.
  if (user.is_bot || user.id === "USLACKBOT") return "bot";
  const enterprise = user.enterprise_user?.enterprise_id || user.enterprise_id;
  const ours = user.team_id === home.team || enterprise === home.enterprise;
  if (!ours || user.is_stranger || user.deleted) return "external";
  return user.is_restricted || user.is_ultra_restricted ? "guest" : "member";
}

function isRefusal(outcome: Outcome<unknown>, error: string): boolean {
  return !outcome.ok && outcome.kind === "refused" && outcome.error === error;
}
