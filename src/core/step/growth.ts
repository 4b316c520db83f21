import { sentence } from "../../text/sentence.js";
import type { Answers } from "../jobs.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { logDecision } from "../plan/decision-log.js";
import { additionProblems, addSteps } from "../plan/new-steps.js";
import { ancestors } from "../plan/plan.js";
import { openStage } from "../task.js";
import { ask, questionProblems } from "../thread/discussion.js";
import type { Question } from "../thread/question.js";
import { resumeAfterGap } from "./draft.js";
import { getStuck } from "./give-up.js";
import { draftOf, type Step } from "./step.js";

export function gapReported(d: Decision, step: Step, question: Question): void {
  if (step.gaps >= d.policy.limits.gapsPerStep) return getStuck(d, step, "tooManyGaps");
  const draft = { ...sure(draftOf(step), "a draft"), cacheKey: null };
  step.gaps += 1;
  step.state = { phase: "gap", draft, question: storeBlob(d, question) };
}

/** The navigator's answer to a worker's gap, or to a bug that a tester's step found. */
export function grown(d: Decision, step: Step, answer: Answers["grow"]): Fault | void {
  return step.state.phase === "gap" ? closeGap(d, step, answer) : planFix(d, step, answer);
}

function closeGap(d: Decision, step: Step, answer: Answers["grow"]): Fault | void {
  const { questions, steps, guidance, reason } = answer;
  const problems = [
    ...(questions.length > 0 ? questionProblems(questions) : []),
    ...(steps.length > 0 ? additionProblems(d, answer, [step]) : []),
  ];
  if (questions.length > 0 && steps.length > 0) problems.push(sentence("rules.questionsOrSteps"));
  if (questions.length + steps.length === 0 && guidance.trim() === "") {
    problems.push(sentence("rules.gapUnanswered"));
  }
  if (problems.length > 0) return invalid(problems);

  const draft = sure(draftOf(step), "a draft");
  logDecision(d, `Gap in step ${step.id}: ${reason}`);
  if (guidance.trim() !== "") draft.guidance = storeBlob(d, guidance);
  if (questions.length > 0) {
    step.state = { phase: "asking", draft };
    return ask(d, questions, step);
  }
  resumeAfterGap(step);
  if (steps.length > 0) addSteps(d, steps, { reason, waiting: [step] });
}

/** The navigator may add no steps, since a planned one may fix the bug. If none does, the gate is red. */
function planFix(d: Decision, tester: Step, answer: Answers["grow"]): Fault | void {
  const stage = openStage(d.task);
  if (answer.questions.length > 0) return invalid([sentence("rules.questionsForBug")]);
  const needed = new Set(
    answer.steps.flatMap(({ id }) => [...ancestors([...stage.steps, ...answer.steps], id)]),
  );
  const waiting = stage.steps.filter(
    ({ id, state, needs }) => state.phase === "waiting" && needs.includes(tester.id) && !needed.has(id),
  );
  const problems = answer.steps.length > 0 ? additionProblems(d, answer, waiting) : [];
  if (problems.length > 0) return invalid(problems);
  stage.bugs = stage.bugs.filter((id) => id !== tester.id);
  logDecision(d, `Step ${tester.id} found failing tests: ${answer.reason}`);
  if (answer.steps.length > 0) addSteps(d, answer.steps, { reason: answer.reason, waiting });
}
