import { Brief } from "../../core/intake/brief.js";
import { openStage, stepById, sure } from "../../core/kernel/decision.js";
import { PlanRecord, type StepSpec } from "../../core/plan/plan.js";
import { Question } from "../../core/thread/question.js";
import type { Issue, Review } from "../../core/step/review.js";
import { type DecisionLog, type PlanCause, StageSummary } from "../../core/plan/stage.js";
import { type Brake, RoundRecord, StepRecord } from "../../core/step/step.js";
import { stageName } from "../../core/task.js";
import { readAll, readSpec, readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { type ChecksInput, checksInput, type ThreadInput, threadInput } from "./files.js";
import { historyOf, issuesById, type RoundLine, stepAtHand, unmetOf } from "./step.js";
import {
  type ArtifactLine,
  artifactLine,
  type Earlier,
  earlierInput,
  type WorkspaceInput,
  workspaceInput,
} from "./task.js";

const lessonsPerPlan = 3;

/** What the navigator needs in order to write steps. */
interface StageInput extends WorkspaceInput {
  workers: { name: string; description: string; writes: string }[];
  maxSteps: number;
  parsable: string[];
  thread: ThreadInput;
  earlier: Earlier;
  steps: (ArtifactLine & { id: string; role: string; phase: string; needs: string[] })[];
  log: DecisionLog;
}

async function stageInput(context: JobContext): Promise<StageInput> {
  const { task, library, policy } = context;
  const { steps, log } = openStage(task);
  return {
    ...(await workspaceInput(context)),
    workers: [...library.roles.values()].flatMap(({ name, description, writes }) =>
      writes ? [{ name, description, writes }] : [],
    ),
    maxSteps: policy.limits.stepsPerStage,
    parsable: policy.parsable,
    thread: { ...(await threadInput(context, 0)), text: "", digests: [] },
    earlier: await earlierInput(context),
    steps: await Promise.all(
      steps.map(async (step) => {
        const { id, role, needs, state } = step;
        return {
          ...(await artifactLine(context, stageName(task) ?? "", step)),
          id,
          role,
          needs,
          phase: state.phase,
        };
      }),
    ),
    log,
  };
}

interface PlanInput extends StageInput {
  cause: PlanCause;
  /** The last version's steps, as JSON; "" for a first plan. */
  previous: string;
  /** Why the stage's last gate was red, with the sceptic's suggestions. */
  gateFailures: string[];
  lessons: string[];
  later: { stage: string; goal: string }[];
  /** The test commands that every gate runs again. */
  tests: string[];
}

async function gateFailuresOf({ task, blobs }: JobContext): Promise<string[]> {
  const { redGate } = openStage(task);
  if (redGate === null) return [];
  const { failures, risks } = await blobs.read(redGate, StageSummary);
  return failures.map((failure) => {
    const risk = risks.find(({ problem }) => problem === failure);
    return risk ? `${risk.location}: ${risk.problem} ${risk.suggestion}` : failure;
  });
}

export async function planInput(context: JobContext): Promise<PlanInput> {
  const { task, blobs, memory } = context;
  const { phase, plan } = openStage(task);
  const brief = await blobs.read(sure(task.brief, "a brief").ref, Brief);
  const legs = task.route.slice(task.closed.length);
  const [current, ...later] = await Promise.all(
    legs.map(async ({ name, goal }) => ({ stage: name, goal: await readText(blobs, goal) })),
  );
  return {
    ...(await stageInput(context)),
    cause: phase.name === "planning" ? phase.cause : "entered",
    previous: plan === null ? "" : JSON.stringify((await blobs.read(plan, PlanRecord)).steps),
    gateFailures: await gateFailuresOf(context),
    lessons: await memory.relevantLessons(
      task,
      `${brief.title}\n${brief.goal}\n${current?.goal}`,
      lessonsPerPlan,
    ),
    later,
    tests: task.set.tests,
  };
}

interface GrowInput extends StageInput {
  step: StepSpec & { requestedChange: boolean };
  gap: Question | null;
  bug: { account: string; checks: ChecksInput; issues: Issue[] } | null;
}

export async function growInput(context: JobContext, id: string): Promise<GrowInput> {
  const { task, blobs } = context;
  const step = stepById(task, id);
  const { state } = step;
  const record = state.phase === "passed" ? await blobs.read(state.record, StepRecord) : null;
  return {
    ...(await stageInput(context)),
    step: { ...(await readSpec(blobs, step)), requestedChange: step.origin === "change" },
    gap: state.phase === "gap" ? await blobs.read(state.question, Question) : null,
    bug: record && {
      account: await readText(blobs, record.summary),
      checks: await checksInput(context, record.checked?.report ?? null),
      issues: (await readAll(blobs, record.rounds.slice(-1), RoundRecord)).flatMap(({ issues }) => issues),
    },
  };
}

interface CompensateInput extends StageInput {
  step: StepSpec & { requestedChange: boolean };
  brake: Brake | null;
  history: RoundLine[];
  issues: Issue[];
  unmet: Review["criteria"];
  checks: ChecksInput;
}

export async function compensateInput(context: JobContext, id: string): Promise<CompensateInput> {
  const hand = await stepAtHand(context, id);
  const { step, spec, draft } = hand;
  return {
    ...(await stageInput(context)),
    step: { ...spec, requestedChange: step.origin === "change" },
    brake: step.state.phase === "stuck" ? step.state.brake : null,
    history: historyOf(hand),
    issues: issuesById(
      hand,
      draft.open.map((issue) => issue.id),
    ),
    unmet: await unmetOf(context, hand),
    checks: await checksInput(context, draft.checked?.report ?? null),
  };
}
