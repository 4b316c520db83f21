import { clip, sure } from "../../core/kernel/decision.js";
import type { StepSpec } from "../../core/plan/plan.js";
import { type Issue, Review } from "../../core/step/review.js";
import { type Draft, draftOf, RoundRecord, type Step } from "../../core/step/step.js";
import { stepById } from "../../core/task.js";
import { readAll, readSpec, readText } from "../../store/read-blobs.js";
import { say } from "../../text/sentence.js";
import type { JobContext } from "../context.js";
import { type Image, imagesOf } from "./files.js";

export interface LoadedStep {
  step: Step;
  spec: StepSpec;
  draft: Draft;
  rounds: RoundRecord[];
}

export async function loadStep({ task, blobs }: JobContext, id: string): Promise<LoadedStep> {
  const step = stepById(task, id);
  const draft = sure(draftOf(step), `a draft of ${id}`);
  return {
    step,
    draft,
    spec: await readSpec(blobs, step),
    rounds: await readAll(blobs, draft.rounds, RoundRecord),
  };
}

export function issuesById({ rounds }: LoadedStep, ids: string[]): Issue[] {
  const issues = rounds.flatMap((round) => round.issues);
  return ids.flatMap((id) => issues.filter((issue) => issue.id === id));
}

export interface RoundLine {
  round: number;
  failedAt: string | null;
  score: number | null;
  worst: string;
}

export function historyOf({ rounds }: LoadedStep): RoundLine[] {
  return rounds.map(({ round, failedAt, score, issues }) => ({
    round,
    failedAt,
    score,
    worst: clip(say(issues[0]?.problem ?? ""), 120),
  }));
}

/** The criteria that the last round's review found unmet. */
export async function unmetOf({ blobs }: JobContext, { rounds }: LoadedStep): Promise<Review["criteria"]> {
  const reviews = await readAll(blobs, rounds.at(-1)?.reviews ?? [], Review);
  return reviews.flatMap(({ criteria }) => criteria.filter(({ met }) => !met));
}

/** The images that the step's plan names as inputs. */
export async function stepImages(context: JobContext, job: { step: string }): Promise<Image[]> {
  const { inputs } = await readSpec(context.blobs, stepById(context.task, job.step));
  return (await imagesOf(context)).filter(({ path }) => inputs.includes(path));
}

/** What people said to do differently, then any newer guidance of the navigator's. */
export async function guidanceOf({ blobs }: JobContext, { directions, guidance }: Draft): Promise<string> {
  const refs = [...new Set([...directions, guidance])];
  return (await Promise.all(refs.map((ref) => readText(blobs, ref)))).join("\n\n");
}
