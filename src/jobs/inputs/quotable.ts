import { CheckReport } from "../../core/evidence/check.js";
import { runVerdict } from "../../core/evidence/verdict.js";
import type { Ref } from "../../core/kernel/ref.js";
import { isChart, isCsv, isFigureScript } from "../../core/step/file-kinds.js";
import type { TreeRef } from "../../core/step/tree.js";
import { withoutMarks } from "../../documents/write/sources.js";
import type { JobContext } from "../context.js";
import type { Trees } from "../definition.js";
import { callTexts } from "./connections.js";
import { changedPaths, readFiles } from "./files.js";

const maxQuotedFiles = 500;

/**
 * The texts among `tree`'s documents that a result of `deliverables` leaves out. Tables and charts
 * may be shown inside a delivered document, and a figures script always comes along.
 */
export async function workingNotes(
  { workspaces, workspace }: JobContext,
  tree: TreeRef,
  deliverables: string[],
): Promise<string[]> {
  if (deliverables.length === 0) return [];
  const isDelivered = (path: string): boolean =>
    deliverables.includes(path) || isCsv(path) || isChart(path) || isFigureScript(path);
  return (await workspaces.changes(workspace, null, tree))
    .filter(({ kind, path }) => kind === "document" && !isDelivered(path))
    .map(({ path }) => path);
}

/** Where a judge's quotations are looked for: the files that differ, those `named`, and the checks that passed. */
export async function quotableTexts(
  context: JobContext,
  { tree, since }: Trees,
  named: string[],
  report: Ref<CheckReport> | null,
  leftOut: string[],
): Promise<string[]> {
  const paths = [...named, ...(await changedPaths(context, since, tree))].filter(
    (path) => !leftOut.includes(path),
  );
  const files = await readFiles(context, tree, paths, maxQuotedFiles);
  const checks = report === null ? [] : passedChecks(await context.blobs.read(report, CheckReport));
  const texts = files.flatMap(({ text }) => (text === null ? [] : [...new Set([text, withoutMarks(text)])]));
  return [...texts, ...checks, ...(await callTexts(context))];
}

function passedChecks({ files, runs }: CheckReport): string[] {
  const passed = runs.filter((run) => ["passed", "uncounted"].includes(runVerdict(run).kind));
  return [
    ...files.filter(({ problem }) => problem === null).map(({ path, check }) => `${path}, ${check}: passed`),
    ...passed.flatMap(({ command, output }) => [command, output]),
  ];
}
