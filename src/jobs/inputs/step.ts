import { clip, stepById, sure } from "../../core/kernel/decision.js";
import type { StepSpec } from "../../core/plan/plan.js";
import { type Issue, Review } from "../../core/step/review.js";
import { issuesToMark } from "../../core/step/rounds.js";
import { type Draft, draftOf, RoundRecord, type Step } from "../../core/step/step.js";
import { readAll, readSpec, readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import {
  type ArtifactInput,
  artifactInput,
  type ChecksInput,
  changedPaths,
  checksInput,
  type FileInput,
  readFiles,
  type ThreadInput,
  threadListing,
} from "./files.js";
import { type Earlier, earlierInput, type WorkspaceInput, workspaceInput } from "./task.js";

export interface StepAtHand {
  step: Step;
  spec: StepSpec;
  draft: Draft;
  rounds: RoundRecord[];
}

export async function stepAtHand({ task, blobs }: JobContext, id: string): Promise<StepAtHand> {
  const step = stepById(task, id);
  const draft = sure(draftOf(step), `a draft of ${id}`);
  return {
    step,
    draft,
    spec: await readSpec(blobs, step),
    rounds: await readAll(blobs, draft.rounds, RoundRecord),
  };
}

export function issuesById({ rounds }: StepAtHand, ids: string[]): Issue[] {
  const issues = rounds.flatMap((round) => round.issues);
  return ids.flatMap((id) => issues.filter((issue) => issue.id === id));
}

export interface RoundLine {
  round: number;
  failedAt: string | null;
  score: number | null;
  worst: string;
}

export function historyOf({ rounds }: StepAtHand): RoundLine[] {
  return rounds.map(({ round, failedAt, score, issues }) => ({
    round,
    failedAt,
    score,
    worst: clip(issues[0]?.problem ?? "", 120),
  }));
}

/** The criteria that the last round's review found unmet. */
export async function unmetOf({ blobs }: JobContext, { rounds }: StepAtHand): Promise<Review["criteria"]> {
  const reviews = await readAll(blobs, rounds.at(-1)?.reviews ?? [], Review);
  return reviews.flatMap(({ criteria }) => criteria.filter(({ met }) => !met));
}

interface WorkInput extends WorkspaceInput {
  step: StepSpec & { requestedChange: boolean };
  /** Whether the role can run commands, and so needs to know its sandbox. */
  runs: boolean;
  earlier: Earlier;
  thread: ThreadInput;
  inputs: FileInput[];
  /** The step's own files as they stand. */
  current: FileInput[];
  roundsLeft: number;
  guidance: string;
  issues: Issue[];
  unmet: Review["criteria"];
  failedRuns: ChecksInput["runs"];
  history: RoundLine[];
}

/** Rework gets the files, the worst open issues and a line for each round, and never the old transcripts. */
export async function workInput(context: JobContext, id: string): Promise<WorkInput> {
  const hand = await stepAtHand(context, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(context, draft.base, draft.tree);
  const last = hand.rounds.at(-1);
  const { runs } = await checksInput(context, last?.failedAt === "checks" ? last.report : null);
  const workspace = await workspaceInput(context);
  return {
    ...workspace,
    step: { ...spec, requestedChange: step.origin === "change" },
    runs: context.library.roles.get(step.role)?.tools.includes("run") ?? false,
    earlier: await earlierInput(context),
    thread: await threadListing(context),
    inputs: await readFiles(
      context,
      draft.base,
      spec.inputs.filter((path) => !own.includes(path)),
    ),
    current: await readFiles(context, draft.tree, own),
    roundsLeft: draft.lastRound - draft.round,
    guidance: await readText(context.blobs, draft.guidance),
    issues: issuesById(hand, draft.handed),
    unmet: await unmetOf(context, hand),
    failedRuns: runs.filter(({ verdict }) => verdict === "broken" || verdict === "testsFailed"),
    history: historyOf(hand),
  };
}

interface ScreenInput {
  step: StepSpec & { requestedChange: boolean };
  artifact: ArtifactInput;
}

export async function screenInput(context: JobContext, id: string): Promise<ScreenInput> {
  const { step, spec, draft } = await stepAtHand(context, id);
  return {
    step: { ...spec, requestedChange: step.origin === "change" },
    artifact: await artifactInput(context, draft.base, draft.tree),
  };
}

interface ReviewInput extends ScreenInput, WorkspaceInput {
  byTester: boolean;
  thread: ThreadInput;
  inputs: FileInput[];
  guidance: string;
  checks: ChecksInput;
  earlierIssues: Issue[];
}

/** A reviewer gets the worker's sources and files, and not the worker's own account of them. */
export async function reviewInput(context: JobContext, id: string): Promise<ReviewInput> {
  const hand = await stepAtHand(context, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(context, draft.base, draft.tree);
  return {
    ...(await screenInput(context, id)),
    ...(await workspaceInput(context)),
    byTester: context.library.roles.get(step.role)?.writes === "test",
    thread: await threadListing(context),
    inputs: await readFiles(
      context,
      draft.base,
      spec.inputs.filter((path) => !own.includes(path)),
    ),
    guidance: await readText(context.blobs, draft.guidance),
    checks: await checksInput(context, draft.checked?.report ?? null),
    earlierIssues: issuesById(hand, issuesToMark(step)),
  };
}
