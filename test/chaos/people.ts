import { setTimeout as sleep } from "node:timers/promises";
import { textOf } from "../../src/playground/slack/reading.js";
import type { LocalSlack } from "../../src/playground/slack/server.js";
import type { Message } from "../../src/playground/slack/shapes.js";
import { PEOPLE } from "../../src/playground/slack/team.js";
import type { Dice } from "../core/simulation/dice.js";
import { actionsOf, kindOf, press } from "../support/cards.js";
import { type Job, reply, requestFor } from "./script.js";

const { requester, teammate } = PEOPLE;
const tryAgainMs = 700;
const askAgainMs = 20_000;

/** What the requester presses to go on, and what a teammate might press against it. */
const choices = [
  { go: "choose:approve", against: ["choose:cancel", "choose:skip"] },
  { go: "choose:continue", against: ["choose:cancel"] },
  { go: "choose:retry", against: ["choose:cancel"] },
  { go: "choose:accept", against: [] },
  { go: "choose:acceptAnyway", against: [] },
];

export const isStatusCard = (message: Message) => kindOf(message) === "status";
export const showsEnd = (status: Message) => actionsOf(status).length === 0;

/** A requester and a teammate who see only Slack. They try again until Slack acknowledges, and never after. */
export class People {
  /** The cards that they have dealt with, or are dealing with. */
  readonly #taken = new Set<string>();

  constructor(
    private readonly slack: LocalSlack,
    private readonly dice: Dice,
    private readonly gone: AbortSignal,
    /** How often both press a button on one card at the same moment. */
    private readonly rivalry: number,
  ) {}

  /** A command that is not acknowledged may still start a task, so each try has a name of its own. */
  async command(job: Job) {
    for (let attempt = 1; !this.gone.aborted; attempt++) {
      const text = requestFor({ ...job, name: `${job.name}.${attempt}` });
      if ((await this.slack.command({ text })).acknowledged) return;
      await sleep(tryAgainMs);
    }
  }

  /** Nobody sees an event's acknowledgement, so they ask again if no card comes. */
  async mention(job: Job) {
    const root = this.slack.say({ text: `@Tiller ${requestFor(job)}` });
    for (let askedAtMs = Date.now(); !this.gone.aborted; await sleep(tryAgainMs)) {
      if (this.slack.thread(root).some(isStatusCard)) return;
      if (Date.now() - askedAtMs < askAgainMs) continue;
      askedAtMs = Date.now();
      this.slack.say({ thread: root, text: `@Tiller ${requestFor(job)}` });
    }
  }

  /** Deals with each card that has begun to wait since the last look. */
  look() {
    for (const card of this.slack.team.messages.all()) {
      if (this.#taken.has(card.ts) || isStatusCard(card)) continue;
      this.#taken.add(card.ts);
      const buttons = actionsOf(card);
      if (buttons.includes("choose:assume")) this.slack.say({ thread: card, text: reply, user: teammate });
      else if (kindOf(card) === "repliesUnread") this.#clickAgain(card);
      else this.#decide(card, buttons);
    }
  }

  /** As the notice asks them to. */
  #clickAgain(notice: Message) {
    for (const card of this.slack.thread(notice))
      if (!isStatusCard(card)) this.#decide(card, actionsOf(card));
  }

  #decide(card: Message, buttons: string[]) {
    const choice = choices.find(({ go }) => buttons.includes(go));
    if (!choice) return;
    // They never approve a second try of an action, so a second run is Tiller's doing. They approve any call.
    if (textOf(card).includes("The last try")) return void this.#press(card, "choose:skip", requester);
    const presses: [string, string][] = [[choice.go, requester]];
    if (this.dice.chance(this.rivalry)) {
      const rival = choice.against.find((button) => buttons.includes(button)) ?? choice.go;
      presses.splice(this.dice.between(0, 1), 0, [rival, teammate]);
    }
    for (const [button, user] of presses) void this.#press(card, button, user);
  }

  async #press(card: Message, button: string, user: string) {
    while (!this.gone.aborted && !(await press(this.slack, card, button, { user })).acknowledged) {
      await sleep(tryAgainMs);
      const now = this.slack.thread(card).find(({ ts }) => ts === card.ts);
      if (!now || !actionsOf(now).includes(button)) return;
    }
  }
}
