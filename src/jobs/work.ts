import type { StepSpec } from "../core/plan/plan.js";
import type { Issue, Review } from "../core/step/review.js";
import { stepById } from "../core/task.js";
import type { JobContext } from "./context.js";
import { type ModelJob, onStep } from "./definition.js";
import { documentsInput, type DocumentsInput } from "./inputs/documents.js";
import {
  changedPaths,
  checksInput,
  type ChecksInput,
  type FileInput,
  abridgedFiles,
  type ThreadInput,
  threadListing,
} from "./inputs/files.js";
import { mustCite, pagesInput } from "./inputs/sources.js";
import {
  guidanceOf,
  historyOf,
  issuesById,
  type RoundLine,
  loadStep,
  stepImages,
  unmetOf,
} from "./inputs/step.js";
import { type Earlier, earlierInput, workspaceInput, type WorkspaceInput } from "./inputs/task.js";

interface WorkInput extends WorkspaceInput {
  step: StepSpec & { requestedChange: boolean };
  /** Whether the role can run commands, and so needs to know its sandbox. */
  runs: boolean;
  earlier: Earlier;
  thread: ThreadInput;
  cites: boolean;
  documents: DocumentsInput;
  pages: { url: string; path: string }[];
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
async function workInput(context: JobContext, id: string): Promise<WorkInput> {
  const hand = await loadStep(context, id);
  const { step, spec, draft } = hand;
  const own = await changedPaths(context, draft.base, draft.tree);
  const last = hand.rounds.at(-1);
  const { runs } = await checksInput(context, last?.failedAt === "checks" ? last.report : null);
  const workspace = await workspaceInput(context);
  const documents = await documentsInput(context, draft.tree);
  // Whoever changes a document's figures has to change their script.
  const given = [...spec.inputs, ...documents.scripts];
  const issues = issuesById(hand, draft.handed);
  const inQuestion = [spec.action, ...issues.map(({ location }) => location)].join("\n");
  return {
    ...workspace,
    documents,
    step: { ...spec, requestedChange: step.origin === "change" },
    runs: context.library.roles.get(step.role)?.tools.includes("run") ?? false,
    earlier: await earlierInput(context),
    thread: await threadListing(context),
    cites: await mustCite(context, step),
    pages: await pagesInput(context),
    inputs: await abridgedFiles(
      context,
      draft.base,
      given.filter((path) => !own.includes(path)),
      spec.action,
    ),
    current: await abridgedFiles(context, draft.tree, own, inQuestion),
    roundsLeft: draft.lastRound - draft.round,
    guidance: await guidanceOf(context, draft),
    issues,
    unmet: await unmetOf(context, hand),
    failedRuns: runs.filter(({ verdict }) => verdict === "broken" || verdict === "testsFailed"),
    history: historyOf(hand),
  };
}

/** One round of a worker on its step. */
export const workJob: ModelJob<"work"> = {
  ...onStep,
  role: ({ task }, { step }) => stepById(task, step).role,
  input: (context, { step }) => workInput(context, step),
  answer: async (_context, _job, { text }) => ({ ok: true, value: { summary: text } }),
  images: stepImages,
};
