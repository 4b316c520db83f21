import { Critique, failuresShown, type PullRequestReview } from "../core/branches/critique.js";
import { reviewIn } from "../core/branches/review.js";
import type { Run } from "../core/evidence/check.js";
import { sure } from "../core/kernel/decision.js";
import type { TreeRef } from "../core/step/tree.js";
import { isPlainPath, isTest } from "../workspace/paths.js";
import type { JobContext } from "./context.js";
import type { CodeJob } from "./definition.js";

type Test = NonNullable<Critique["findings"][number]["test"]>;

/** The tests that fail on the pull request only once this file is added. Each run is in a copy that is thrown away. */
async function runTest(
  { workspaces, workspace }: JobContext,
  head: TreeRef,
  { path, content, command }: Test,
  signal: AbortSignal,
): Promise<string[]> {
  const { files } = await workspaces.checkOut(workspace, head);
  // A file that replaced code, or an existing test, could make anything fail.
  if (!isPlainPath(path) || !isTest(path) || files.version(path) || files.obstacle(path)) return [];
  files.write(path, Buffer.from(content), "test", false);
  const runOn = async (tree: TreeRef): Promise<Run> => {
    const checks = [{ kind: "command" as const, command }];
    const { runs } = await workspaces.runChecks(
      workspace,
      { tree, outputs: [], checks, operatorChecks: false },
      signal,
    );
    return sure(runs[0], "a run");
  };
  return failuresShown(path, await runOn(files.save()), await runOn(head));
}

/** Runs the tests that the review of a pull request gives for its findings. */
export const proveJob: CodeJob<"prove"> = {
  async run(context, _job, signal) {
    const phase = reviewIn(context.task);
    const { tree, report, leftOut } = sure(phase.compared, "a comparison");
    const { ref, dropped } = sure(phase.critique, "a critique");
    const critique = await context.blobs.read(ref, Critique);
    const findings: PullRequestReview["findings"] = [];
    for (const finding of critique.findings)
      findings.push({
        ...finding,
        failed: finding.test ? await runTest(context, tree, finding.test, signal) : [],
      });
    return { review: context.blobs.add({ summary: critique.summary, findings, dropped, leftOut, report }) };
  },
};
