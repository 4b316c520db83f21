import type { CheckReport } from "../../core/evidence/check.js";
import type { Answers } from "../../core/jobs.js";
import { StageSummary } from "../../core/plan/stage.js";
import { earlierChecks } from "../../core/step/earlier-checks.js";
import { isCode, isPatched } from "../../core/step/file-kinds.js";
import type { Step } from "../../core/step/step.js";
import { FileKind, type TreeRef } from "../../core/step/tree.js";
import type { Task } from "../../core/task.js";
import { Blobs } from "../../store/blobs.js";
import { readSpec } from "../../store/read-blobs.js";
import { isAutomation } from "../../workspace/paths.js";
import type { CheckRequest } from "../../workspace/workspace.js";
import type { JobContext } from "../context.js";
import { documentCitations } from "../document-citations.js";
import { documentRules } from "./documents.js";

/**
 * Runs a request, with every check that the files changed since `since` ever had. A change to the
 * patch always gets the repository's checks.
 */
export async function checkWithEarlier(
  context: JobContext,
  request: CheckRequest,
  since: TreeRef,
  signal: AbortSignal,
): Promise<Answers["check"]> {
  const { task, blobs, workspaces, workspace } = context;
  const changes = await workspaces.changes(workspace, since, request.tree);
  const passed = await Promise.all(
    (await passedSteps(task, blobs)).map(async (step) => ({
      ...(await readSpec(blobs, step)),
      origin: step.origin,
    })),
  );
  const { firm, soft, kept } = earlierChecks(passed, request.checks, changes, task.set.deliverables);
  // A step answers only for the deliverables that it touched, and a gate for them all.
  const outputs =
    request.tree === task.set.tree && since === null
      ? kept
      : kept.filter((path) => changes.some((change) => change.path === path));
  const run = (rest: Partial<CheckRequest>): Promise<CheckReport> =>
    workspaces.runChecks(workspace, { ...request, operatorChecks: false, ...rest }, signal);
  const report = await run({
    checks: [...request.checks, ...firm],
    operatorChecks: request.operatorChecks || changes.some(isPatched),
    documents: changes.some(({ kind }) => kind === "document") ? await documentRules(context) : undefined,
  });
  const citations = await documentCitations(context, request.tree, changes);
  return {
    changes,
    diffBytes: await workspaces.diffBytes(workspace, since, request.tree, FileKind.options),
    automation:
      workspace.base !== null && changes.some((change) => isCode(change) && isAutomation(change.path)),
    approvedPaths: [...request.outputs, ...passed.flatMap((spec) => spec.outputs)],
    report: { ...report, ...(citations && { citations }) },
    earlier: await run({ outputs, checks: soft, expectations: undefined }),
  };
}

/** Of every stage so far, oldest first. */
export async function passedSteps(
  { closed, stage }: Pick<Task, "closed" | "stage">,
  blobs: Blobs,
): Promise<Step[]> {
  const summaries = await Promise.all(closed.map(({ summary }) => blobs.read(summary, StageSummary)));
  const steps = [...summaries.flatMap((summary) => summary.steps), ...(stage?.steps ?? [])];
  return steps.filter(({ state }) => state.phase === "passed");
}
