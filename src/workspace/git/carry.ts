import { sure } from "../../core/kernel/decision.js";
import { JobFault } from "../../core/kernel/fault.js";
import type { FileKind, TreeRef } from "../../core/step/tree.js";
import { sentence } from "../../text/sentence.js";
import type { FileSet } from "../file-set.js";
import { isPlainPath, isWithin } from "../paths.js";
import { threadFolder } from "../workspace.js";
import { commitTree, treeOf } from "./commits.js";
import { git, tryGit } from "./git.js";
import { modes } from "./mirror.js";
import { withScratch } from "./scratch.js";

const maxFiles = 500;
const maxFileBytes = 5 * 2 ** 20;

/** The line that git writes where the two sides of `carry` disagree. */
export const conflictMarker = "<<<<<<< theirs";

const codeOf = (files: FileSet): FileSet => files.only(({ kind }) => kind !== "document");

/**
 * Lays a task's work over another commit. `pushed` is the part of `work` that has been pushed, which
 * is left as people have it by now; the rest is merged. Files in conflict carry git's markers.
 */
export function carry(
  folder: string,
  { pushed, work, onto }: { pushed: FileSet; work: FileSet; onto: FileSet },
): Promise<{ tree: TreeRef; conflicts: string[] }> {
  const { commit } = sure(onto.base, "a base");
  return withScratch(folder, onto.base, async (gitFolder) => {
    // Both sides get `pushed` as their parent, so that it is the merge's base even after a rebase.
    const common = await commitTree(gitFolder, await treeOf(gitFolder, codeOf(pushed)), [], "Pushed");
    const sides = { theirs: `${commit}^{tree}`, tiller: await treeOf(gitFolder, codeOf(work)) };
    for (const [name, tree] of Object.entries(sides))
      await git(gitFolder, [
        "update-ref",
        `refs/heads/${name}`,
        await commitTree(gitFolder, tree, [common], name),
      ]);
    const merged = await tryGit(gitFolder, [
      "merge-tree",
      "--write-tree",
      "--name-only",
      "--no-messages",
      "-z",
      "theirs",
      "tiller",
    ]);
    if (merged.exitCode !== 0 && merged.exitCode !== 1)
      throw new JobFault({
        kind: "lasting",
        cause: sentence("github.cannotMerge", { said: merged.stderr.slice(0, 200) }),
      });
    const [tree = "", ...conflicts] = merged.stdout.toString().split("\0").filter(Boolean);
    const leftOut = await layOver(gitFolder, onto, tree, {
      kindOf: (path) => work.entry(path)?.kind,
      limit: Infinity,
    });
    for (const { path, kind } of work.entries())
      if (kind === "document" && !onto.version(path)) onto.take(path, work);
    return { tree: onto.save(), conflicts: [...conflicts, ...leftOut] };
  });
}

/** Another commit's files, as changes to the base. `leftOut` are links, submodules, and what is over the limits. */
export function asTree(
  folder: string,
  files: FileSet,
  commit: string,
): Promise<{ tree: TreeRef; leftOut: string[] }> {
  return withScratch(folder, files.base, async (gitFolder) => {
    const leftOut = await layOver(gitFolder, files, commit, { kindOf: () => "code", limit: maxFiles });
    return { tree: files.save(), leftOut };
  });
}

/** Changes `files` to be as git's `tree` has them, and gives the paths that it could not. */
async function layOver(
  gitFolder: string,
  files: FileSet,
  tree: string,
  { kindOf, limit }: { kindOf: (path: string) => FileKind | undefined; limit: number },
): Promise<string[]> {
  const listing = await git(gitFolder, [
    "diff-tree",
    "-r",
    "-z",
    "--no-renames",
    sure(files.base, "a base").commit,
    tree,
  ]);
  const changes = [...listing.toString().matchAll(/:\d+ (\d+) \w+ (\w+) \w\0([^\0]+)\0/g)];
  const leftOut: string[] = [];
  for (const [i, [, mode, oid = "", path = ""]] of changes.entries()) {
    const kind = kindOf(path) === "test" ? "test" : "code";
    const fits = i < limit && isPlainPath(path) && !isWithin(path, threadFolder);
    const isFile = mode === modes.file || mode === modes.executable;
    const read = fits && isFile ? await tryGit(gitFolder, ["cat-file", "blob", oid]) : null;
    if (fits && mode === "000000") files.remove(path, kind);
    else if (read?.exitCode === 0 && read.stdout.length <= maxFileBytes)
      files.write(path, read.stdout, kind, mode === modes.executable);
    else leftOut.push(path);
  }
  return leftOut;
}
