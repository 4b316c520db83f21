import type { Change } from "./tree.js";

const source =
  /\.([cm]?[jt]sx?|py|rb|php|pl|lua|r|go|rs|java|kts?|scala|swift|cs|c|cc|cpp|h|hpp|sql|sh|bash|ps1|bat|vue|svelte|tf)$/i;
const prose = /\.(md|markdown|rst|adoc|txt)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)$/i;
/** Programs read these as settings or instructions, whatever their extension says. */
const settingsAsText = /(requirements|constraints)([^/]*|\/[^/]+)\.txt$|(^|\/)(CMakeLists|robots)\.txt$/i;

export const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);
export const isCsv = (path: string): boolean => /\.[ct]sv$/i.test(path);
/** A Vega-Lite specification. */
export const isChart = (path: string): boolean => /\.vl\.json$/i.test(path);
/** What code renders, and no worker can write as text. */
export const isOfficeFile = (path: string): boolean => /\.(docx|xlsx)$/i.test(path);
/** It computes a document's figures, and code runs it again. */
export const isFigureScript = (path: string): boolean => /\.figures\.mjs$/i.test(path);
/** The named figures that such a script wrote. */
export const isFigureValues = (path: string): boolean => /\.figures\.json$/i.test(path);

/** A figures script is part of its document: it runs only in a sandbox, and goes into no patch. */
export function isSource(path: string): boolean {
  return source.test(path) && !isFigureScript(path);
}

export function isProse(path: string): boolean {
  return prose.test(path) && !settingsAsText.test(path);
}

/** It goes into the patch, so the repository's checks run on it. A README is such a file too. */
export function isPatched({ kind }: Change): boolean {
  return kind !== "document";
}

/** It can change what a program does, so it gets the code reviewer and needs a grant for code. */
export function isCode(change: Change): boolean {
  return isPatched(change) && !isProse(change.path);
}

export function reviewerOf(changes: Change[]): "code-reviewer" | "reviewer" {
  return changes.some(isCode) ? "code-reviewer" : "reviewer";
}
