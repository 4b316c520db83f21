import type { PlainTextElement } from "@slack/types";
import { type Hold, isWaitedOn } from "../../core/hold.js";
import type { Spend } from "../../core/kernel/spend.js";
import type { Stage } from "../../core/plan/stage.js";
import { isOver } from "../../core/step/step.js";
import { stageName, type Task } from "../../core/task.js";
import { beginning } from "./lines.js";

/** One line of at most `length` UTF-16 units, for a label. */
export function shortened(text: string, length: number): string {
  const flat = text.replaceAll(/[\s\p{Cc}]+/gu, " ").trim();
  return flat.length > length ? `${beginning(flat, length - 1)}…` : flat;
}

/** Slack refuses an empty label, and one over its field's limit. */
export function plain(text: string, length: number = 75): PlainTextElement {
  return { type: "plain_text", text: shortened(text, length) || "…", emoji: false };
}

export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const tokens = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

function dollarText({ microUsd }: Spend): string {
  return microUsd > 0 && microUsd < 5000 ? "under $0.01" : dollars.format(microUsd / 1e6);
}

/** A budget has both dollars and tokens. Given what is `inUse`, only the units in use are shown. */
export function spendText(spend: Spend, inUse: Spend = spend): string {
  const amounts: string[] = [];
  if (inUse.microUsd > 0) amounts.push(dollarText(spend));
  if (inUse.unpricedTokens > 0) amounts.push(`${tokens.format(spend.unpricedTokens)} tokens`);
  return amounts.join(" and ") || "nothing";
}

/** What a hold waits for, to follow "Waiting for". */
export function awaited({ subject, choices }: Hold): string {
  switch (subject.kind) {
    case "questions":
      return subject.questions.length === 1 ? "an answer" : "answers";
    case "repository":
      return "a choice of repository";
    case "plan":
      return `${choices.includes("approve") ? "approval of" : "edits to"} the ${subject.stages[subject.stage]} plan`;
    case "risky":
      return "approval of a risky step";
    case "fault":
      return "a retry after a failure";
    case "budget":
      return "more budget";
    case "limit":
      return "leave to continue past a limit";
    case "diagnosis":
      return "a decision on a stuck step";
    case "greenGate":
    case "redGate":
      return `a decision at the ${subject.stages.at(-1)} gate`;
    case "result":
    case "quick":
      return "acceptance of the result";
    case "action":
      return subject.action.command === null ? "approval of the pull request" : "approval of an action";
  }
}

function stageState({ phase, steps }: Stage, name: string): string {
  if (phase.name === "planning") return `Planning the ${name} stage`;
  if (phase.name === "testing") return "Running the tests";
  if (phase.name === "assessing") return "Checking the result against its criteria";
  if (phase.name !== "working") return `At the ${name} gate`;
  return `Working on ${name}: ${steps.filter(isOver).length} of ${counted(steps.length, "step")} done`;
}

const endings = { accepted: "Accepted", answered: "Answered, unreviewed", cancelled: "Cancelled" };
const pauses = {
  asked: "Paused",
  expired: "Paused, because nobody decided in time",
  threadLost: "Paused, because the thread cannot be reached",
};

/** Always Tiller's own words, so it is safe in any field. */
export function taskState(task: Task): string {
  const { phase, paused, stage } = task;
  if (phase.name === "ended") return endings[phase.ending];
  if (paused) return pauses[paused.why];
  const [hold, ...others] = task.holds.filter(isWaitedOn);
  if (hold) return `Waiting for ${awaited(hold)}${others.length > 0 ? `, and ${others.length} more` : ""}`;
  if (phase.name === "staged" && stage) return stageState(stage, stageName(task) ?? "next");
  if (phase.name === "quick") return "Writing a quick answer";
  if (phase.name === "preparing") return "Preparing the repository";
  return phase.name === "acting" ? "Running an approved action" : "Reading the request";
}
