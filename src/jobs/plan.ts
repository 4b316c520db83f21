import { Brief } from "../core/intake/brief.js";
import { mayAsk } from "../core/intake/request.js";
import type { Answers } from "../core/jobs.js";
import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { PlanRecord } from "../core/plan/plan.js";
import { type PlanCause, StageSummary } from "../core/plan/stage.js";
import { openStage } from "../core/task.js";
import { readText } from "../store/read-blobs.js";
import type { Text } from "../text/sentence.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { inputTokensOf, stageInput, type StageInput, withExisting } from "./inputs/planning.js";

const lessonsPerPlan = 3;

interface PlanInput extends StageInput {
  cause: PlanCause;
  mayAsk: boolean;
  /** The last version's steps, as JSON; "" for a first plan. */
  previous: string;
  /** Why the stage's last gate was red, with the sceptic's suggestions. */
  gateFailures: Text[];
  lessons: string[];
  later: { stage: string; goal: string }[];
  /** The test commands that every gate runs again. */
  tests: string[];
}

async function gateFailuresOf({ task, blobs }: JobContext): Promise<Text[]> {
  const { redGate } = openStage(task);
  if (redGate === null) return [];
  const { failures, risks } = await blobs.read(redGate, StageSummary);
  return failures.map((failure) => {
    const risk = risks.find(({ problem }) => problem === failure);
    return risk ? `${risk.location}: ${risk.problem} ${risk.suggestion}` : failure;
  });
}

async function planInput(context: JobContext): Promise<PlanInput> {
  const { task, blobs, memory } = context;
  const { phase, plan } = openStage(task);
  const brief = await blobs.read(sure(task.brief, "a brief").ref, Brief);
  const legs = task.route.slice(task.closed.length);
  const [current, ...later] = await Promise.all(
    legs.map(async ({ name, goal }) => ({ stage: name, goal: await readText(blobs, goal) })),
  );
  return {
    ...(await stageInput(context)),
    mayAsk: mayAsk(task, context.policy),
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

/** Writes the open stage's plan. */
export const planJob: ModelJob<"plan"> = {
  role: "navigator-plan",
  input: planInput,
  answer: asJson(
    outputs.plan,
    async ({ outcome, questions, ...plan }, context, _job, { lessons }): Promise<Answers["plan"]> =>
      outcome === "plan"
        ? {
            ...(await withExisting(plan, context)),
            lessons,
            inputTokens: await inputTokensOf(context, plan.steps),
          }
        : { outcome, reason: plan.summary, questions },
  ),
  round: (task) => (task.stage?.version ?? 0) + 1,
};
