import type { Answers } from "../answers.js";
import { type Decision, storeBlob, openStage, post, sure } from "../kernel/decision.js";
import { logDecision } from "../plan/decision-log.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { ancestors, type StepSpec } from "../plan/plan.js";
import { stepProblems, toStep } from "../plan/approval.js";
import type { Question } from "../thread/question.js";
import { ask, questionProblems } from "../thread/discussion.js";
import { draftOf, type Step } from "./step.js";
import { getStuck } from "./stuck.js";

export function gapReported(d: Decision, step: Step, question: Question): void {
  if (step.gaps >= d.policy.limits.gapsPerStep) return getStuck(d, step, "tooManyGaps");
  const draft = { ...sure(draftOf(step), "a draft"), cacheKey: null };
  step.gaps += 1;
  step.state = { phase: "gap", draft, question: storeBlob(d, question) };
}

/** The worker starts a new pass on its files, which takes none of its rounds. */
export function resumeAfterGap(step: Step): void {
  const draft = sure(draftOf(step), "a draft");
  step.state = {
    phase: "working",
    draft: { ...draft, round: draft.round + 1, lastRound: draft.lastRound + 1 },
  };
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
  if (questions.length > 0 && steps.length > 0) problems.push("Ask questions or add steps, not both.");
  if (questions.length + steps.length === 0 && guidance.trim() === "") {
    problems.push("Ask a question, add steps, or give the worker guidance.");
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

/** No steps is an answer too: a planned step may be about to fix it. If none does, the gate is red. */
function planFix(d: Decision, tester: Step, answer: Answers["grow"]): Fault | void {
  const stage = openStage(d.task);
  if (answer.questions.length > 0) return invalid(["For a bug, add steps or none; ask no questions."]);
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

/** `waiting` are the steps that would then depend on the added ones. */
export function additionProblems(
  d: Decision,
  { steps, existing }: { steps: StepSpec[]; existing: string[] },
  waiting: Step[],
): string[] {
  const problems = stepProblems(d.task, d.policy, steps, existing);
  if (problems.length > 0) return problems;
  const stage = openStage(d.task);
  const dropped = stage.steps.filter(({ state }) => state.phase === "setAside" || state.phase === "skipped");
  return steps.flatMap(({ id }) => {
    const before = ancestors([...stage.steps, ...steps], id);
    return [...waiting, ...dropped]
      .filter((other) => before.has(other.id))
      .map((other) => `Step "${id}" cannot depend on "${other.id}", which cannot pass before it.`);
  });
}

/** Growth past the stage's allowance halts the task before any of it starts. */
export function addSteps(
  d: Decision,
  specs: StepSpec[],
  { reason, waiting }: { reason: string; waiting: Step[] },
): void {
  const spec = storeBlob(d, { steps: specs });
  openStage(d.task).steps.push(...specs.map((added) => toStep(added, spec, "growth")));
  for (const step of waiting) {
    step.needs.push(...specs.map(({ id }) => id));
    step.state = { phase: "waiting", draft: draftOf(step) };
  }
  post(d, { kind: "growth", reason, spec });
}
