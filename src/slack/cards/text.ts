import type { PlainTextElement } from "@slack/types";
import { type Hold, isWaitedOn } from "../../core/hold.js";
import type { Stage } from "../../core/plan/stage.js";
import { endedInSchedule } from "../../core/schedule/proposal.js";
import { isOver } from "../../core/step/step.js";
import { stageName, type Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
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

/** What a hold waits for, as a noun phrase. */
export function awaited({ subject, choices }: Hold, t: Catalog): string {
  switch (subject.kind) {
    case "questions":
      return t.awaited.answers({ count: subject.questions.length });
    case "plan": {
      const stage = subject.stages[subject.stage] ?? "";
      return choices.includes("approve") ? t.awaited.planApproval({ stage }) : t.awaited.planEdits({ stage });
    }
    case "greenGate":
    case "redGate":
      return t.awaited.gate({ stage: subject.stages.at(-1) ?? "" });
    case "quick":
      return t.awaited.result;
    case "action":
      if (subject.action.target?.kind === "review") return t.awaited.review;
      return subject.action.command === null ? t.awaited.pullRequest : t.awaited.action;
    default:
      return t.awaited[subject.kind];
  }
}

function stageState({ phase, steps }: Stage, stage: string, t: Catalog): string {
  if (phase.name === "planning") return t.status.planning({ stage });
  if (phase.name === "testing") return t.status.testing;
  if (phase.name === "assessing") return t.status.assessing;
  if (phase.name !== "working") return t.status.atGate({ stage });
  return t.status.working({ stage, done: steps.filter(isOver).length, steps: steps.length });
}

/** Always Tiller's own words, so it is safe in any field. */
export function taskState(task: Task, t: Catalog): string {
  const { phase, paused, stage } = task;
  if (endedInSchedule(task)) return t.schedules.approved;
  if (phase.name === "ended" && phase.ending === "answered" && task.brief?.purpose === "review")
    return t.github.reviewDone;
  if (phase.name === "ended") return t.status.ended[phase.ending];
  if (paused) return t.status.paused[paused.why];
  const [hold, ...others] = task.holds.filter(isWaitedOn);
  if (hold) return t.status.waiting({ awaited: awaited(hold, t), others: others.length });
  if (phase.name === "staged" && stage) return stageState(stage, stageName(task) ?? "", t);
  if (phase.name === "quick") return t.status.answering;
  if (phase.name === "locating") return t.github.locating;
  if (phase.name === "reviewing") return t.github.reviewing;
  if (phase.name === "preparing") return t.status.preparing;
  return phase.name === "acting" ? t.status.acting : t.status.reading;
}
