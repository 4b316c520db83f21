import type { Event } from "../../../src/core/events.js";
import { type Choice, ChoiceName, type Hold } from "../../../src/core/hold.js";
import type { Task } from "../../../src/core/task.js";
import { approver, colleague, deployer, outsiders, requester, step, teammate } from "../samples.js";
import type { Dice } from "./dice.js";
import { randomSteps } from "./models.js";

const everyone = [
  requester,
  requester,
  requester,
  approver,
  approver,
  teammate,
  colleague,
  deployer,
  ...outsiders,
];

function randomChoice(dice: Dice, task: Task, name: ChoiceName): Choice {
  const reason = dice.chance(0.05) ? " " : "A reason";
  switch (name) {
    case "reject":
    case "guide":
    case "overrule":
      return { name, reason };
    case "requestChanges":
      return { name, reason: dice.chance(0.15) ? "As a Word file" : reason };
    case "sendBack":
      return { name, reason, stage: dice.pick([0, 0, 1, 2, -1]) };
    case "edit":
      return { name, steps: randomSteps(dice, task, dice.chance(0.2)), existing: [] };
    case "pick":
      return { name, repository: dice.pick(["app", "site", "secret"]) };
    default:
      return { name };
  }
}

/** Any button of any card, old or new, by anyone. */
export function randomClick(dice: Dice, task: Task, hold: Hold): Event {
  const by = dice.pick(everyone);
  if (hold.subject.kind === "questions" && dice.chance(0.8)) {
    if (dice.chance(0.5)) return randomMessage(dice, task, dice.chance(0.3));
    return {
      type: "suggestionPicked",
      holdId: hold.id,
      question: dice.between(0, 2),
      suggestion: dice.between(0, 2),
      by,
    };
  }
  if (dice.chance(0.06)) return randomMessage(dice, task, false);
  // Favouring the first choice, and seldom cancelling, lets tasks reach their later stages.
  const offered = hold.choices.filter((name) => name !== "cancel" || dice.chance(0.1));
  const choices = dice.chance(0.1) ? ChoiceName.options : offered.slice(0, dice.pick([1, 2, 3, 5]));
  return { type: "holdSettled", holdId: hold.id, choice: randomChoice(dice, task, dice.pick(choices)), by };
}

export function randomMessage(dice: Dice, task: Task, mentionsTiller: boolean): Event {
  const messageId = `m${task.nextId % 7}`;
  if (dice.chance(0.04)) return { type: "messageChanged", messageId, text: null, author: null };
  if (dice.chance(0.1))
    return { type: "messageChanged", messageId, text: `Edit ${task.nextId}`, author: dice.pick(everyone) };
  const files = dice.some(["F1"], 0.2);
  return {
    type: "said",
    messageId,
    text: `Approved, go ahead ${task.nextId}`,
    mentionsTiller,
    files,
    onlyFiles: files.length > 0 && dice.chance(0.5),
    by: dice.pick(everyone),
  };
}

export function randomMeddling(dice: Dice, task: Task): Event {
  const by = dice.pick(everyone);
  if (dice.chance(0.55)) return randomMessage(dice, task, dice.chance(0.5));
  const type = dice.pick([
    "paused",
    "paused",
    "resumed",
    "resumed",
    "cancelled",
    "handedOver",
    "threadLost",
    "threadOpened",
  ]);
  if (type === "handedOver") return { type, by, to: dice.pick(everyone) };
  if (type === "threadLost") return { type, cause: "The channel was archived." };
  return type === "threadOpened" ? { type, thread: "1.0" } : { type, by };
}

const onwards = [
  "approve",
  "accept",
  "acceptAnyway",
  "assume",
  "retry",
  "continue",
  "guide",
  "overrule",
  "pick",
  "edit",
] as const;

/** What someone with the right to decide clicks to get the work done. It is never Cancel. */
export function helpfulClick(task: Task, { id, subject, choices }: Hold): Event {
  const by = { ...approver, actions: ["deploy"] };
  const name = onwards.find((choice) => choices.includes(choice));
  const click = (choice: Choice): Event => ({ type: "holdSettled", holdId: id, choice, by });
  if (name === undefined) throw new Error(`A ${subject.kind} hold has no way onwards.`);
  if (name === "guide" || name === "overrule") return click({ name, reason: "Go on" });
  const role = task.git.answering.length > 0 ? "coder" : "writer";
  if (name === "edit") return click({ name, steps: [step(`edited-${task.nextId}`, { role })], existing: [] });
  return click(name === "pick" ? { name, repository: "app" } : { name });
}
