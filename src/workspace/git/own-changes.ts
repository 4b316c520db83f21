import type { Overview } from "../../core/browsed.js";
import type { Place } from "../../core/branches/place.js";
import { tryGit } from "./git.js";
import type { Mirror } from "./mirror.js";

const maxBytes = 12_000;

/** What a pull request or a branch has changed since it branched off: the list of files, and as much of the diff as fits. */
export async function ownChanges(
  mirror: Mirror,
  { commit, pullRequest }: Place,
  configured: string,
  signal: AbortSignal,
): Promise<Overview["changes"]> {
  const { gitFolder } = mirror;
  const since =
    pullRequest?.mergeBase ??
    (await tryGit(gitFolder, ["merge-base", configured, commit])).stdout.toString().trim();
  if (since === "" || since === commit) return null;
  const format = ["--stat=200", "--stat-graph-width=4", "--stat-count=80", "--patch", "--find-renames"];
  const { exitCode, stdout } = await tryGit(gitFolder, ["diff-tree", ...format, since, commit], {
    maxBytes,
    signal,
  });
  const isWhole = exitCode === 0 && stdout.length <= maxBytes;
  const diff = stdout.toString("utf8", 0, maxBytes);
  return { since, diff: diff.slice(0, diff.lastIndexOf("\n")), isWhole };
}
