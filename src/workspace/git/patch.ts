import { isUtf8 } from "node:buffer";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { FileSet } from "../file-set.js";
import { git } from "./git.js";
import { importBranch, withScratch } from "./scratch.js";

export interface Comparison {
  from: FileSet;
  to: FileSet;
  paths: string[];
}

function compare(
  folder: string,
  { from, to, paths }: Comparison,
  use: (gitFolder: string) => Promise<string>,
): Promise<string> {
  if (paths.length === 0) return Promise.resolve("");
  return withScratch(folder, to.base, async (gitFolder) => {
    await importBranch(gitFolder, "from", { files: from, paths });
    await importBranch(gitFolder, "to", { files: to, paths });
    return use(gitFolder);
  });
}

function byFile(patch: Buffer): Buffer[] {
  const parts = patch.toString("latin1").split(/(?<=\n)(?=diff --git )/);
  return parts.map((part) => Buffer.from(part, "latin1"));
}

/** For reading: a binary file is only named. */
export function readableDiff(folder: string, comparison: Comparison): Promise<string> {
  return compare(folder, comparison, async (gitFolder) =>
    (await git(gitFolder, ["diff-tree", "--patch", "--find-renames", "from", "to"])).toString(),
  );
}

/** For `git apply`. */
export function exactPatch(folder: string, comparison: Comparison): Promise<string> {
  return compare(folder, comparison, async (gitFolder) => {
    const args = ["diff-tree", "--patch", "--binary", "from", "to"];
    const patch = await git(gitFolder, args);
    if (isUtf8(patch)) return patch.toString();
    // Text in another encoding would not survive as a string, so those files go as binary.
    await mkdir(join(gitFolder, "info"));
    await writeFile(join(gitFolder, "info/attributes"), "* -diff\n");
    const binary = byFile(await git(gitFolder, args));
    return byFile(patch)
      .map((part, index) => (isUtf8(part) ? part : binary[index]))
      .join("");
  });
}
