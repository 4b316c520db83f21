import { extname } from "node:path/posix";
import type { CheckReport } from "../../core/evidence/check.js";
import { isOfficeFile } from "../../core/step/file-kinds.js";
import { outputsOf } from "../../documents/write/outputs.js";
import { sentence } from "../../text/sentence.js";
import type { Copies } from "../copies/copies.js";
import type { FileSet } from "../file-set.js";
import type { DocumentRules } from "../workspace.js";
import { type Computation, figureScripts, recompute } from "./computations.js";
import { checkFigures } from "./figures.js";

/**
 * Runs the figures scripts again, holds the documents against them, and renders the documents.
 * It looks at all of the task's, since a change to one table or script shows in others.
 */
export async function checkDocuments(
  copies: Copies,
  files: FileSet,
  rules: DocumentRules,
  signal: AbortSignal,
): Promise<Pick<CheckReport, "files" | "figures">> {
  const documents = files
    .entries()
    .filter(({ kind, blob }) => kind === "document" && blob !== null)
    .map(({ path }) => path);
  const computations: Computation[] = [];
  for (const path of figureScripts(files))
    computations.push(await recompute(copies, files, path, { hasTables: rules.hasTables, signal }));
  const figures = await checkFigures(files, documents, computations, rules);
  const results = [
    ...computations.map(({ path, problem }) => ({
      check: "gives the same files when run again",
      path,
      problem,
    })),
    ...figures.files,
    ...documents
      .filter(isOfficeFile)
      .map((path) => ({ check: "is text", path, problem: sentence("rendering.writeTheSource", { path }) })),
  ];
  // Rendering is the slow part, and these documents are going back anyway.
  const isSound = results.every(({ problem }) => problem === null);
  const outputs = isSound
    ? await outputsOf(documents, rules.formats, (path) => files.read(path), signal)
    : [];
  for (const { path, source, problem } of outputs) {
    if (problem !== null) results.push({ check: "renders", path: source, problem });
    else if (path !== source) results.push({ check: `renders as ${extname(path)}`, path: source, problem });
  }
  return { files: results, figures: figures.figures };
}
