import type { Change } from "./tree.js";

const source =
  /\.([cm]?[jt]sx?|py|rb|php|pl|lua|r|go|rs|java|kts?|scala|swift|cs|c|cc|cpp|h|hpp|sql|sh|bash|ps1|bat|vue|svelte|tf)$/i;
const prose = /\.(md|markdown|rst|adoc|txt)$|(^|\/)(README|LICEN[CS]E|CHANGELOG|NOTICE|AUTHORS)$/i;
/** Programs read these as settings or instructions, whatever their extension says. */
const settingsAsText = /(requirements|constraints)([^/]*|\/[^/]+)\.txt$|(^|\/)(CMakeLists|robots)\.txt$/i;

export function isSource(path: string): boolean {
  return source.test(path);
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
