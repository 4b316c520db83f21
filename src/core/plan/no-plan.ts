import { sentence } from "../../text/sentence.js";
import { isRound } from "../branches/answering.js";
import { isLastStage } from "../gate/close-stage.js";
import type { Choice, ChoiceName } from "../hold.js";
import { mayAsk } from "../intake/request.js";
import { type Decision, storeBlob } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { openHold } from "../kernel/waiting.js";
import { openStage } from "../task.js";
import { constrain } from "../thread/constraints.js";
import { ask, questionProblems } from "../thread/discussion.js";
import type { Question } from "../thread/question.js";
import { checkEarlierWork } from "../thread/recheck.js";
import { logDecision } from "./decision-log.js";
import type { NoPlan } from "./plan.js";
import { replan, returnToIntake } from "./replan.js";

/** The planner has looked, and has no steps to propose. It cannot end the task: a person does that. */
export function notPlanned(d: Decision, { outcome, reason, questions }: NoPlan): Fault | void {
  if (outcome === "questions") return askFirst(d, questions);
  if (reason.trim() === "") return invalid([sentence("noPlan.noReason")]);
  const { task } = d;
  logDecision(d, `Proposed no plan (${outcome}): ${reason}`);
  // Steps of this stage that have passed still need their gate, and their result its acceptance.
  const hasResult = outcome === "alreadyDone" && task.brief?.approved && openStage(task).steps.length > 0;
  // Feedback may call for no change. With only Cancel, that would end the following of its pull request.
  const hasReplies = isRound(task) && isLastStage(task);
  const choices: ChoiceName[] =
    hasResult || hasReplies ? ["continue", "guide", "cancel"] : ["guide", "cancel"];
  openHold(d, { kind: "noPlan", outcome, reason: storeBlob(d, reason) }, choices);
}

/** The answers may change what the result should be, so the brief is written again with them. */
function askFirst(d: Decision, questions: Question[]): Fault | void {
  const { task } = d;
  if (!mayAsk(task, d.policy)) return invalid([sentence("noPlan.noMoreQuestions")]);
  const problems = questionProblems(questions);
  if (problems.length > 0) return invalid(problems);
  returnToIntake(d);
  task.questionRounds += 1;
  task.phase = { name: "asking" };
  ask(d, questions, null);
}

export function noPlanChosen(d: Decision, choice: Choice, by: string): void {
  if (choice.name !== "guide") {
    openStage(d.task).phase = { name: "working" };
    return;
  }
  checkEarlierWork(d, constrain(d, { source: "rejection", about: "", text: choice.reason, by }));
  replan(d, "rejected");
  // Nobody has approved the brief yet, and the guidance may be about it.
  if (!d.task.brief?.approved) returnToIntake(d);
}
