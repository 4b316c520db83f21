import { z } from "zod";
import { Brief, type Format } from "../../core/intake/brief.js";
import { isChart, isCsv, isFigureScript } from "../../core/step/file-kinds.js";
import type { TreeRef } from "../../core/step/tree.js";
import { Constraint } from "../../core/thread/constraints.js";
import { outputsOf } from "../../documents/write/outputs.js";
import { readAll } from "../../store/read-blobs.js";
import type { DocumentRules } from "../../workspace/workspace.js";
import type { JobContext } from "../context.js";
import { onStep } from "../definition.js";
import { changedPaths, type Image } from "./files.js";

export async function documentRules({ task, blobs, workspace }: JobContext): Promise<DocumentRules> {
  const brief = task.brief && (await blobs.read(task.brief.ref, Brief));
  const constraints = await readAll(blobs, task.constraints, Constraint);
  return {
    formats: brief?.formats ?? [],
    language: brief?.language ?? "",
    hasTables: brief?.result === "document" && Object.keys(workspace.threadFiles).some(isCsv),
    said: [...(await readAll(blobs, task.requests, z.string())), ...constraints.map(({ text }) => text)],
  };
}

/** What decides which guidance on formats and figures a role gets. Most tasks need none. */
export interface DocumentsInput {
  formats: Format[];
  computes: boolean;
  /** The figures scripts so far. */
  scripts: string[];
}

export async function documentsInput(context: JobContext, tree: TreeRef): Promise<DocumentsInput> {
  const { formats, hasTables } = await documentRules(context);
  const scripts = (await changedPaths(context, null, tree)).filter(isFigureScript);
  return { formats, scripts, computes: hasTables || scripts.length > 0 };
}

/** The task's charts as people will see them, if the step changed one or a table that one may be drawn from. */
export async function chartImages(context: JobContext, job: { step: string }): Promise<Image[]> {
  const { task, blobs, workspaces, workspace } = context;
  const { tree, since } = onStep.trees(task, job);
  if (!(await changedPaths(context, since, tree)).some((path) => isChart(path) || isCsv(path))) return [];
  const charts = (await workspaces.changes(workspace, null, tree))
    .filter(({ path, kind }) => kind === "document" && isChart(path))
    .map(({ path }) => path);
  const drawn = await outputsOf(charts, [], (path) => workspaces.read(workspace, tree, path));
  return drawn
    .filter(({ problem }) => problem === null)
    .map(({ source, bytes }) => ({ path: source, mediaType: "image/png", original: blobs.addBytes(bytes) }));
}
