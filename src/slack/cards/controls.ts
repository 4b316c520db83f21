import type { ActionsBlock, Button } from "@slack/types";
import { z } from "zod";
import type { PersonEvent } from "../../core/events.js";
import { ChoiceName, type Hold, plainChoices, type Subject } from "../../core/hold.js";
import type { Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import { plain } from "./text.js";

type Unsigned<E> = E extends { type: "said" | "handedOver" | "messageChanged" } ? never : Omit<E, "by">;
/** What a person did, before it is known who they are. */
export type ClickEvent = Unsigned<PersonEvent>;

export interface ModalClick {
  kind: "modal";
  taskId: string;
  holdId: number | null;
  choice: ChoiceName | "handOver";
}
export type Click = { kind: "event"; taskId: string; event: ClickEvent } | ModalClick;

function labelOf(choice: ChoiceName, subject: Subject, t: Catalog): string {
  const { kind } = subject;
  if (kind === "feedback" && choice === "approveAll") return t.github.approveRounds;
  if (kind === "action" && subject.action.target?.kind === "review" && choice === "approve")
    return t.github.postReview;
  if (kind === "budget" && choice === "continue") return t.buttons.extendBudget;
  if (kind === "redGate" && choice === "replan") return t.buttons.haveItFixed;
  return t.buttons.choices[choice];
}

/** Tiller never recommends these, so they are not styled as a card's main button. */
const optional: ChoiceName[] = ["assume", "sendBack", "redo"];
const maxRepositoryButtons = 10;
/** Slack shows about this much of a button's label. */
export const buttonLength = 30;

function button(label: string, actionId: string, taskId: string, holdId: number | null): Button {
  return { type: "button", text: plain(label), action_id: actionId, value: `${taskId}:${holdId ?? ""}` };
}

function confirmed(cancel: Button, t: Catalog, consequence: string = t.buttons.cancelEffect): Button {
  const confirm = {
    title: plain(t.buttons.cancelTitle),
    text: plain(consequence),
    confirm: plain(t.buttons.cancelConfirm),
    deny: plain(t.buttons.cancelDeny),
  };
  return { ...cancel, confirm: { ...confirm, style: "danger" } };
}

function row(elements: Button[]): ActionsBlock[] {
  return elements.length === 0 ? [] : [{ type: "actions", elements }];
}

function choiceButtons(
  taskId: string,
  { id, subject, choices }: Hold,
  choice: ChoiceName,
  t: Catalog,
): Button[] {
  if (choice === "pick" && subject.kind === "repository") {
    const { repositories } = subject;
    if (repositories.length <= maxRepositoryButtons && repositories.every(({ length }) => length <= 75)) {
      return repositories.map((name) => button(name, `repository:${name}`, taskId, id));
    }
  }
  const made = button(labelOf(choice, subject, t), `choose:${choice}`, taskId, id);
  if (choice === "cancel") {
    return [
      ...(subject.kind === "redGate" ? [button(t.buttons.pause, "task:paused", taskId, id)] : []),
      confirmed(made, t),
    ];
  }
  const overrules = choice === "acceptAnyway" || (subject.kind === "result" && subject.unmet > 0);
  return [
    choice === choices[0] && !optional.includes(choice) && !overrules ? { ...made, style: "primary" } : made,
  ];
}

export function holdButtons(taskId: string, hold: Hold, t: Catalog): ActionsBlock[] {
  return row(hold.choices.flatMap((choice) => choiceButtons(taskId, hold, choice, t)));
}

export function suggestionButtons(
  { taskId, holdId, question }: { taskId: string; holdId: number; question: number },
  suggestions: { label: string; chosen: boolean }[],
): ActionsBlock[] {
  return row(
    suggestions.map(({ label, chosen }, i) => ({
      ...button(label, `suggest:${question}:${i}`, taskId, holdId),
      ...(chosen && { style: "primary" }),
    })),
  );
}

export function threadLostButtons(taskId: string, t: Catalog): ActionsBlock[] {
  return row([
    button(t.buttons.resume, "task:resumed", taskId, null),
    confirmed(
      button(t.buttons.choices.cancel, "task:cancelled", taskId, null),
      t,
      t.buttons.cancelEffectWithoutThread,
    ),
  ]);
}

export function statusButtons({ id, phase, paused }: Task, t: Catalog): ActionsBlock[] {
  if (phase.name === "ended") return [];
  return row([
    paused
      ? { ...button(t.buttons.resume, "task:resumed", id, null), style: "primary" }
      : button(t.buttons.pause, "task:paused", id, null),
    button(t.buttons.handOver, "task:handOver", id, null),
    confirmed(button(t.buttons.choices.cancel, "task:cancelled", id, null), t),
  ]);
}

const Pressed = z.object({ action_id: z.string(), value: z.string() });

function taskClick(taskId: string, name: string): Click | null {
  if (name === "handOver") return { kind: "modal", taskId, holdId: null, choice: name };
  const type = z.enum(["paused", "resumed", "cancelled"]).safeParse(name).data;
  return type ? { kind: "event", taskId, event: { type } } : null;
}

function holdClick(taskId: string, holdId: number, verb: string, rest: string): Click | null {
  const event = (event: ClickEvent): Click => ({ kind: "event", taskId, event });
  if (verb === "repository")
    return event({ type: "holdSettled", holdId, choice: { name: "pick", repository: rest } });
  const [, question, suggestion] = /^(\d+):(\d+)$/.exec(rest) ?? [];
  if (verb === "suggest" && question && suggestion) {
    return event({
      type: "suggestionPicked",
      holdId,
      question: Number(question),
      suggestion: Number(suggestion),
    });
  }
  const choice = ChoiceName.safeParse(rest).data;
  if (verb !== "choose" || !choice) return null;
  const name = plainChoices.find((name) => name === choice);
  return name
    ? event({ type: "holdSettled", holdId, choice: { name } })
    : { kind: "modal", taskId, holdId, choice };
}

/** Reads one of a payload's `actions`. Null for anything that is not a card's button. */
export function readClick(action: unknown): Click | null {
  const pressed = Pressed.safeParse(action).data;
  const [, verb, rest] = /^(\w+):(.+)$/s.exec(pressed?.action_id ?? "") ?? [];
  const [, taskId, hold] = /^(.+):(\d*)$/.exec(pressed?.value ?? "") ?? [];
  if (!verb || !rest || !taskId) return null;
  if (verb === "task") return taskClick(taskId, rest);
  return hold ? holdClick(taskId, Number(hold), verb, rest) : null;
}
