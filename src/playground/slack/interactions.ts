import { z } from "zod";
import type { Delivery } from "./courier.js";
import { type Entries, errorsOf, stateOf, valuesOf } from "./entries.js";
import type { Parts } from "./method.js";
import { newSecret } from "./options.js";
import { buttonsOf, controlsOf, labelsOf } from "./reading.js";
import { APP, type Entry, type Json, type Message, TEAM, type View } from "./shapes.js";
import { CHANNELS, dmOf, PEOPLE } from "./team.js";
import { replaceModal, stackModal, viewOnWire } from "./view-methods.js";

/** Who acts. The requester by default. */
export interface By {
  user?: string;
}

export interface Submission {
  /** By block id, from Slack's own checks or from the app. Empty when the modal was accepted. */
  errors: Record<string, string>;
  /** Absent when Slack's own checks stopped it. */
  delivery?: Delivery;
}

const submissionReply = z.object({
  response_action: z.enum(["errors", "update", "push", "clear"]).optional(),
  errors: z.record(z.string(), z.string()).default({}),
  view: z.unknown().optional(),
});

/** What people do that the app must acknowledge. Each resolves when it has, or at the deadline, and throws for what no person could do. */
export class Interactions {
  constructor(protected readonly parts: Parts) {}

  /** `text` is what follows the command's name. */
  async command({
    text,
    user = PEOPLE.requester,
    channel = CHANNELS.general,
  }: By & { text: string; channel?: string }): Promise<Delivery> {
    const { team, courier, settings, responseUrls } = this.parts;
    this.#requireInsider(user, channel);
    const delivery = await courier.deliver("slash_commands", {
      command: settings.command,
      text: team.mrkdwnOf(text),
      team_id: TEAM.id,
      team_domain: TEAM.domain,
      channel_id: channel,
      channel_name: team.channel(channel).name,
      user_id: user,
      user_name: team.person(user).name.toLowerCase(),
      api_app_id: APP.id,
      is_enterprise_install: "false",
      response_url: responseUrls.issue({ user, channel }),
      trigger_id: this.#newTrigger(user),
    });
    const { reply } = delivery;
    const refusal = reply?.text || reply?.blocks ? responseUrls.respond({ user, channel }, reply) : undefined;
    if (refusal) throw new Error(`${settings.command} failed with the error "${refusal.error}".`);
    return delivery;
  }

  async shortcut(message: Message, { user = PEOPLE.requester }: By = {}): Promise<Delivery> {
    const { team, chat, settings, responseUrls } = this.parts;
    const { channel } = message;
    this.#requireInsider(user, channel);
    return this.#interact("message_action", user, {
      callback_id: settings.shortcut.callback_id,
      action_ts: team.nextTs(),
      channel: { id: channel, name: team.channel(channel).name },
      message_ts: message.ts,
      message: chat.onWire(message),
      response_url: responseUrls.issue({ user, channel }),
    });
  }

  /** Presses a button or an overflow menu's entry on this very copy of a message, modal or Home, however stale. */
  async click(
    shown: Message | View,
    label: string,
    options: By & { entries?: Entries } = {},
  ): Promise<Delivery> {
    for (const block of shown.blocks ?? []) {
      const control = controlsOf(block).find((each) => labelsOf(each).includes(label));
      if (control)
        return this.operate(
          shown,
          { blockId: block.block_id, actionId: control.action_id, entry: label },
          options,
        );
    }
    throw new Error(`There is no button "${label}". There are: ${buttonsOf(shown).join(", ") || "none"}.`);
  }

  /** Uses any control, such as a select, by its ids. */
  async operate(
    shown: Message | View,
    { blockId, actionId, entry = [] }: { blockId?: string; actionId?: string; entry?: Entry },
    { user = PEOPLE.requester, entries = {} }: By & { entries?: Entries } = {},
  ): Promise<Delivery> {
    const blocks = shown.blocks ?? [];
    const control = blocks
      .filter((block) => block.block_id === blockId)
      .flatMap(controlsOf)
      .find((each) => each.action_id === actionId);
    if (!control) throw new Error("That control is no longer there.");
    const values = valuesOf(blocks, entries);
    const action = {
      ...stateOf(control, entry),
      block_id: blockId,
      action_id: actionId,
      action_ts: this.parts.team.nextTs(),
    };
    const place =
      shown.type === "message"
        ? { ...this.#placeOf(shown, user), state: { values } }
        : { container: { type: "view", view_id: shown.id }, view: viewOnWire(shown, values) };
    return this.#interact("block_actions", user, { ...place, actions: [action] });
  }

  /** Submits the person's topmost modal. Fields that are not named keep their initial values. */
  async submit(entries: Entries = {}, { user = PEOPLE.requester }: By = {}): Promise<Submission> {
    const { team } = this.parts;
    const stack = team.modals.get(user) ?? [];
    const modal = stack.at(-1);
    if (modal?.type !== "modal" || !modal.submit) throw new Error("No modal with a submit button is open.");
    const view = viewOnWire(modal, valuesOf(modal.blocks, entries));
    const errors = errorsOf(modal.blocks, entries);
    if (Object.keys(errors).length) return { errors };

    const delivery = await this.#interact("view_submission", user, { view, response_urls: [] });
    if (!delivery.acknowledged)
      return { errors: { "": "We had some trouble connecting. Try again?" }, delivery };
    const reply = submissionReply.parse(delivery.reply);
    const action = reply.response_action;
    if (action === "errors") return { errors: reply.errors, delivery };
    if (action === "update" || action === "push") {
      const answer =
        action === "push"
          ? stackModal(team, user, stack, reply.view)
          : replaceModal(team, user, modal, reply.view);
      if (answer.error)
        throw new Error(`The app answered with a view that Slack refuses: ${JSON.stringify(answer)}`);
    } else {
      team.modals.set(
        user,
        action === "clear" ? [] : (team.modals.get(user) ?? []).filter(({ id }) => id !== modal.id),
      );
    }
    return { errors: {}, delivery };
  }

  async closeModal({ user = PEOPLE.requester }: By = {}): Promise<void> {
    const { modals } = this.parts.team;
    const stack = modals.get(user) ?? [];
    const modal = stack.at(-1);
    if (modal?.type !== "modal") return;
    const is_cleared = modal.clear_on_close ?? false;
    modals.set(user, is_cleared ? [] : stack.slice(0, -1));
    if (modal.notify_on_close)
      await this.#interact("view_closed", user, { view: viewOnWire(modal), is_cleared });
  }

  async openHome({ user = PEOPLE.requester }: By = {}): Promise<void> {
    const { team, courier } = this.parts;
    const home = team.homes.get(user);
    const event = {
      type: "app_home_opened",
      user,
      channel: dmOf(user),
      tab: "home",
      event_ts: team.nextTs(),
      view: home && viewOnWire(home),
    };
    courier.announce("app_home_opened", event);
    await courier.delivered();
  }

  protected requireMember(user: string, channelId: string): void {
    const { team } = this.parts;
    const channel = team.channel(channelId);
    if (channel.archived) throw new Error(`#${channel.name} is archived.`);
    if (!channel.members.includes(user))
      throw new Error(`${team.person(user).name} is not in #${channel.name}.`);
  }

  #requireInsider(user: string, channel: string): void {
    this.requireMember(user, channel);
    if (this.parts.team.person(user).kind === "external")
      throw new Error("People from another organisation cannot use an app's commands or shortcuts.");
  }

  #placeOf(message: Message, user: string): Json {
    const { team, chat, responseUrls } = this.parts;
    const { channel, ts, thread_ts } = message;
    const is_ephemeral = "visibleTo" in message;
    return {
      container: { type: "message", message_ts: ts, channel_id: channel, is_ephemeral, thread_ts },
      channel: { id: channel, name: team.channel(channel).name },
      message: is_ephemeral ? undefined : chat.onWire(message),
      response_url: responseUrls.issue({ user, channel, clicked: { channel, ts } }),
    };
  }

  #newTrigger(user: string): string {
    const id = `${Date.now()}.${newSecret()}`;
    this.parts.triggers.set(id, { user, atMs: Date.now(), used: false });
    return id;
  }

  #interact(type: string, user: string, fields: Json): Promise<Delivery> {
    const { team, courier } = this.parts;
    const name = team.person(user).name.toLowerCase();
    return courier.deliver("interactive", {
      type,
      api_app_id: APP.id,
      team: { id: TEAM.id, domain: TEAM.domain },
      enterprise: null,
      is_enterprise_install: false,
      user: { id: user, username: name, name, team_id: team.teamIdOf(user) },
      trigger_id: this.#newTrigger(user),
      ...fields,
    });
  }
}
