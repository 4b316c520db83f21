import { sentence, type Text } from "../../text/sentence.js";
import { overrule } from "../gate/close-stage.js";
import type { Choice, SubjectOf } from "../hold.js";
import type { Answers } from "../jobs.js";
import { type Decision, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { need } from "../kernel/scheduling.js";
import { holdsOf, openHold } from "../kernel/waiting.js";
import { soFar } from "../plan/allowances.js";
import { logDecision } from "../plan/decision-log.js";
import { additionProblems, addSteps } from "../plan/new-steps.js";
import { replan } from "../plan/replan.js";
import { named } from "../policy.js";
import { openStage, stepById } from "../task.js";
import { draftIn, rework } from "./draft.js";
import { dependantsOf, skip } from "./give-up.js";
import { worstFirst } from "./review.js";
import { draftOf, type Step } from "./step.js";

/** The navigator gets one try at a stuck step. If it gets stuck again, a person is asked. */
export function advanceStuck(d: Decision, step: Step): void {
  const { task } = d;
  if (step.state.phase !== "stuck") return;
  if (!step.flags.includes("compensated")) return need(d, { kind: "compensate", step: step.id });
  if (holdsOf(task, "diagnosis").some(({ subject }) => subject.step === step.id)) return;
  const { draft, brake } = step.state;
  const subject: SubjectOf<"diagnosis"> = {
    kind: "diagnosis",
    step: step.id,
    title: step.title,
    brake,
    rounds: [...draft.rounds],
    open: worstFirst(draft.open).map(({ id }) => id),
    guidance: draft.guidance,
    bestScore: draft.best?.score ?? null,
    dependants: dependantsOf(openStage(task), step).map(({ title }) => title),
    delivery: soFar(null, [step]),
  };
  openHold(d, subject, ["guide", "acceptBest", "skip", "replan", "cancel"]);
}

export function compensated(d: Decision, step: Step, answer: Answers["compensate"]): Fault | void {
  const problems = compensationProblems(d, step, answer);
  if (problems.length > 0) return invalid(problems);
  step.flags.push("compensated");
  logDecision(d, `For stuck step ${step.id}, tried another ${answer.kind}: ${answer.guidance}`);
  if (answer.kind === "role") step.role = answer.role;
  tryAgain(d, step, answer.guidance);
  if (answer.kind === "steps") addSteps(d, answer.steps, { reason: answer.guidance, waiting: [step] });
}

function compensationProblems(d: Decision, step: Step, answer: Answers["compensate"]): Text[] {
  const { workers } = d.policy;
  if (answer.guidance.trim() === "") return [sentence("rules.noGuidance")];
  if (answer.kind === "steps") return additionProblems(d, answer, [step]);
  if (answer.kind === "approach") return [];
  // A role that writes another kind of file could do what the approved plan did not allow.
  const peers = Object.keys(workers).filter(
    (role) => workers[role]?.writes === named(workers, step.role)?.writes,
  );
  return peers.includes(answer.role) ? [] : [sentence("rules.roleNotAPeer", { peers })];
}

/** A fresh set of rounds. */
function tryAgain(d: Decision, step: Step, guidance: string): void {
  const draft = sure(draftOf(step), "a draft");
  draft.guidance = storeBlob(d, guidance);
  draft.lastRound = draft.round + d.policy.limits.roundsPerStep;
  draft.roundsSinceBest = 0;
  step.gaps = 0;
  rework(d.policy.limits, step);
}

export function diagnosisChosen(
  d: Decision,
  subject: SubjectOf<"diagnosis">,
  choice: Choice,
  by: string,
): void {
  const { task } = d;
  const step = stepById(task, subject.step);
  if (choice.name === "guide") {
    tryAgain(d, step, choice.reason);
    const { directions, guidance } = draftIn(step);
    directions.push(sure(guidance, "guidance"));
    return;
  }
  if (choice.name === "skip") return skip(d, step, by);
  if (choice.name === "replan") return replan(d, "stuck");

  const draft = sure(draftOf(step), "a draft");
  const { score, open = draft.open, ...version } = draft.best ?? { score: null, open: draft.open };
  overrule(d, { by, what: "step", subject: step.title, reason: null });
  step.state = { phase: "merging", draft: { ...draft, ...version, open }, pass: { how: "overruled", score } };
}
