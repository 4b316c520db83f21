import type { Critique } from "../core/branches/critique.js";
import { reviewIn } from "../core/branches/review.js";
import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { readText } from "../store/read-blobs.js";
import type { FileDiff } from "../workspace/git/hunks.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { checksInput, type ChecksInput } from "./inputs/files.js";
import { workspaceInput, type WorkspaceInput } from "./inputs/task.js";

interface CritiqueInput extends WorkspaceInput {
  description: string;
  diffs: { path: string; text: string }[];
  checks: ChecksInput;
}

function diffsOf({ task, workspaces, workspace }: JobContext): Promise<FileDiff[]> {
  return workspaces.hunks(workspace, sure(task.git.start, "a pull request").commit);
}

async function critiqueInput(context: JobContext): Promise<CritiqueInput> {
  const { report, description } = sure(reviewIn(context.task).compared, "a comparison");
  const diffs = (await diffsOf(context)).map(({ path, lines }) => ({
    path,
    text: lines
      .map(({ number, sign, text }) => `${String(number ?? "").padStart(5)} ${sign}${text}`)
      .join("\n"),
  }));
  return {
    ...(await workspaceInput(context)),
    description: await readText(context.blobs, description),
    diffs,
    checks: await checksInput(context, report),
  };
}

/** Models miscount, so a quotation that only one line of the file's diff has outweighs the number. */
function lineOf({ path, line, quote }: Critique["findings"][number], diffs: FileDiff[]): number | null {
  const lines = diffs.find((diff) => diff.path === path)?.lines ?? [];
  const matches = lines.flatMap(({ number, text }) =>
    number !== null && quote.trim() !== "" && text.includes(quote.trim()) ? [number] : [],
  );
  return matches.includes(line) ? line : matches.length === 1 ? (matches[0] ?? null) : null;
}

/** Reviews somebody's pull request. */
export const critiqueJob: ModelJob<"critique"> = {
  role: "pull-request-reviewer",
  input: critiqueInput,
  answer: asJson(outputs.critique, async ({ summary, findings }, context) => {
    const diffs = await diffsOf(context);
    const lines = findings.map((finding) => lineOf(finding, diffs));
    return {
      summary,
      findings: findings.map((finding, i) => ({ ...finding, line: lines[i] ?? finding.line })),
      misplaced: lines.flatMap((line, i) => (line === null ? [i + 1] : [])),
    };
  }),
  trees: (task) => ({ tree: reviewIn(task).compared?.tree ?? null, since: null }),
};
