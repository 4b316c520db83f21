import type { DocumentCitation } from "../core/evidence/citation.js";
import type { Job } from "../core/jobs.js";
import { outputs } from "../core/model-outputs.js";
import { isSmall } from "../core/plan/rigour.js";
import { draftIn } from "../core/step/draft.js";
import { reviewerOf } from "../core/step/file-kinds.js";
import type { Issue } from "../core/step/review.js";
import { issuesToMark } from "../core/step/rounds.js";
import type { Step } from "../core/step/step.js";
import { stepById, type Task } from "../core/task.js";
import { readSpec } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob, onStep } from "./definition.js";
import { chartImages, documentsInput, type DocumentsInput } from "./inputs/documents.js";
import {
  abridgedFiles,
  changedPaths,
  checksInput,
  type ChecksInput,
  type FileInput,
  type ThreadInput,
  threadListing,
} from "./inputs/files.js";
import { withQuotesChecked } from "./inputs/numbered-diff.js";
import { quotableTexts, workingNotes } from "./inputs/quotable.js";
import { citationsInput, pagesInput } from "./inputs/sources.js";
import { guidanceOf, issuesById, loadStep, stepImages } from "./inputs/step.js";
import { workspaceInput, type WorkspaceInput } from "./inputs/task.js";
import { screenInput, type ScreenInput } from "./screen.js";

interface ReviewInput extends ScreenInput, WorkspaceInput {
  byTester: boolean;
  /** No acceptor follows, so the review is what the person goes by. */
  isFinal: boolean;
  thread: ThreadInput;
  inputs: FileInput[];
  guidance: string;
  checks: ChecksInput;
  documents: DocumentsInput;
  citations: DocumentCitation[] | null;
  pages: { url: string; path: string }[];
  earlierIssues: Issue[];
}

function isFinal(task: Task, step: Step): boolean {
  return isSmall(task) && step.origin === "plan";
}

/** A reviewer gets the worker's sources and files, and not the worker's own account of them. */
async function reviewInput(context: JobContext, id: string): Promise<ReviewInput> {
  const hand = await loadStep(context, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(context, draft.base, draft.tree);
  return {
    ...(await screenInput(context, id)),
    ...(await workspaceInput(context)),
    isFinal: isFinal(context.task, step),
    byTester: context.library.roles.get(step.role)?.writes === "test",
    thread: await threadListing(context),
    inputs: await abridgedFiles(
      context,
      draft.base,
      spec.inputs.filter((path) => !own.includes(path)),
      "",
    ),
    guidance: await guidanceOf(context, draft),
    checks: await checksInput(context, draft.checked?.report ?? null),
    documents: await documentsInput(context, draft.tree),
    citations: await citationsInput(context, draft.checked?.report ?? null),
    pages: await pagesInput(context),
    earlierIssues: issuesById(hand, issuesToMark(step)),
  };
}

export function isSecondReview(task: Task, job: Job): boolean {
  const state = job.kind === "review" ? stepById(task, job.step).state : null;
  return state?.phase === "reviewing" && state.first !== null;
}

/** Judges a step's draft against its criteria. */
export const reviewJob: ModelJob<"review"> = {
  ...onStep,
  async role({ task, workspaces, workspace }, job) {
    const { tree, since } = onStep.trees(task, job);
    return reviewerOf(await workspaces.changes(workspace, since, tree));
  },
  input: (context, { step }) => reviewInput(context, step),
  answer: asJson(outputs.review, async (review, context, job) => {
    const { task } = context;
    const step = stepById(task, job.step);
    const { outputs: paths } = await readSpec(context.blobs, step);
    const { tree, checked } = draftIn(step);
    const delivered = [...task.set.deliverables, ...step.delivers];
    const notes = isFinal(task, step) ? await workingNotes(context, tree, delivered) : [];
    const texts = await quotableTexts(
      context,
      onStep.trees(task, job),
      paths,
      checked?.report ?? null,
      notes,
    );
    return withQuotesChecked(review, texts);
  }),
  images: async (context, job) => [...(await chartImages(context, job)), ...(await stepImages(context, job))],
  wantsOtherVendor: isSecondReview,
};
