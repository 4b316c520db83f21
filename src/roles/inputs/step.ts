import { clip, stepById, sure } from "../../core/decision.js";
import type { StepSpec } from "../../core/plan.js";
import { type Issue, Review } from "../../core/review.js";
import { issuesToMark } from "../../core/rounds.js";
import { type Draft, draftOf, RoundRecord, type Step } from "../../core/step.js";
import { readAll, readSpec, readText } from "../../store/filed.js";
import type { Scene } from "../scene.js";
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

export async function stepAtHand({ task, blobs }: Scene, id: string): Promise<StepAtHand> {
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
export async function unmetOf({ blobs }: Scene, { rounds }: StepAtHand): Promise<Review["criteria"]> {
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
export async function workInput(scene: Scene, id: string): Promise<WorkInput> {
  const hand = await stepAtHand(scene, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(scene, draft.base, draft.tree);
  const last = hand.rounds.at(-1);
  const { runs } = await checksInput(scene, last?.failedAt === "checks" ? last.report : null);
  const workspace = await workspaceInput(scene);
  return {
    ...workspace,
    step: { ...spec, requestedChange: step.origin === "change" },
    runs: scene.library.roles.get(step.role)?.tools.includes("run") ?? false,
    earlier: await earlierInput(scene),
    thread: await threadListing(scene),
    inputs: await readFiles(
      scene,
      draft.base,
      spec.inputs.filter((path) => !own.includes(path)),
    ),
    current: await readFiles(scene, draft.tree, own),
    roundsLeft: draft.lastRound - draft.round,
    guidance: await readText(scene.blobs, draft.guidance),
    issues: issuesById(hand, draft.handed),
    unmet: await unmetOf(scene, hand),
    failedRuns: runs.filter(({ verdict }) => verdict === "broken" || verdict === "testsFailed"),
    history: historyOf(hand),
  };
}

interface ScreenInput {
  step: StepSpec & { requestedChange: boolean };
  artifact: ArtifactInput;
}

export async function screenInput(scene: Scene, id: string): Promise<ScreenInput> {
  const { step, spec, draft } = await stepAtHand(scene, id);
  return {
    step: { ...spec, requestedChange: step.origin === "change" },
    artifact: await artifactInput(scene, draft.base, draft.tree),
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
export async function reviewInput(scene: Scene, id: string): Promise<ReviewInput> {
  const hand = await stepAtHand(scene, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(scene, draft.base, draft.tree);
  return {
    ...(await screenInput(scene, id)),
    ...(await workspaceInput(scene)),
    byTester: scene.library.roles.get(step.role)?.writes === "test",
    thread: await threadListing(scene),
    inputs: await readFiles(
      scene,
      draft.base,
      spec.inputs.filter((path) => !own.includes(path)),
    ),
    guidance: await readText(scene.blobs, draft.guidance),
    checks: await checksInput(scene, draft.checked?.report ?? null),
    earlierIssues: issuesById(hand, issuesToMark(step)),
  };
}
