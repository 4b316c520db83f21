import { git } from "./git.js";

/** One file of a diff. A line's number is the one that it has after the change; a removed line has none. */
export interface FileDiff {
  path: string;
  lines: { number: number | null; sign: string; text: string }[];
}

/** The diff as GitHub takes it for a pull request, so its numbered lines are those that can be commented on. */
export async function hunksBetween(gitFolder: string, from: string, to: string): Promise<FileDiff[]> {
  const patch = await git(gitFolder, ["diff-tree", "--patch", "--find-renames", "--no-prefix", from, to]);
  return patch
    .toString()
    .split(/^diff --git .*\n/m)
    .flatMap((file) => {
      const [header = "", ...hunks] = file.split(/^@@ -[\d,]+ \+(?=\d)/m);
      const names = [...header.matchAll(/^(?:---|\+\+\+) (.+?)\t?$/gm)].map(([, name = ""]) => name);
      const path = names.findLast((name) => name !== "/dev/null");
      return path === undefined ? [] : [{ path, lines: hunks.flatMap(linesOf) }];
    });
}

function linesOf(hunk: string): FileDiff["lines"] {
  let next = Number.parseInt(hunk, 10);
  return hunk
    .split("\n")
    .slice(1)
    .filter((line) => /^[ +-]/.test(line))
    .map((line) => ({
      number: line.startsWith("-") ? null : next++,
      sign: line.charAt(0),
      text: line.slice(1),
    }));
}
