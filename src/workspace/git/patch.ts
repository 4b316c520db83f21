import { isUtf8 } from "node:buffer";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Decoded } from "../encoding.js";
import type { FileSet } from "../file-set.js";
import { asUtf8, inOtherEncodings } from "../other-encodings.js";
import { importBranch } from "./commits.js";
import { git } from "./git.js";
import { withScratch } from "./scratch.js";

export interface Comparison {
  from: FileSet;
  to: FileSet;
  paths: string[];
}

function compare(
  folder: string,
  { from, to, paths }: Comparison,
  use: (gitFolder: string) => Promise<string>,
  substitutes?: { from: Map<string, Buffer>; to: Map<string, Buffer> },
): Promise<string> {
  if (paths.length === 0) return Promise.resolve("");
  return withScratch(folder, to.base, async (gitFolder) => {
    await importBranch(gitFolder, "from", { files: from, paths, substitutes: substitutes?.from });
    await importBranch(gitFolder, "to", { files: to, paths, substitutes: substitutes?.to });
    return use(gitFolder);
  });
}

function byFile(patch: Buffer): Buffer[] {
  const parts = patch.toString("latin1").split(/(?<=\n)(?=diff --git )/);
  return parts.map((part) => Buffer.from(part, "latin1"));
}

/** For reading: a binary file is only named, and text in another encoding is shown as its characters. */
export async function readableDiff(
  folder: string,
  comparison: Comparison,
  contextLines = 3,
): Promise<string> {
  const { from, to, paths } = comparison;
  const [before, after] = [await inOtherEncodings(from, paths), await inOtherEncodings(to, paths)];
  // A change of encoding or byte order mark must show, so such a file is compared as the bytes that it is.
  const keepsItsForm = ([path]: [string, Decoded]): boolean =>
    !from.version(path) ||
    !to.version(path) ||
    (before.get(path)?.encoding === after.get(path)?.encoding &&
      before.get(path)?.hasByteOrderMark === after.get(path)?.hasByteOrderMark);
  const substitutes = {
    from: asUtf8([...before].filter(keepsItsForm)),
    to: asUtf8([...after].filter(keepsItsForm)),
  };
  const args = ["diff-tree", "--patch", `--unified=${contextLines}`, "--find-renames", "from", "to"];
  return compare(
    folder,
    comparison,
    async (gitFolder) => (await git(gitFolder, args)).toString(),
    substitutes,
  );
}

/** How much there is to read. New files need no comparing, which spares most drafts the start of git. */
export async function diffBytes(folder: string, comparison: Comparison): Promise<number> {
  const { from, to, paths } = comparison;
  if (paths.some((path) => from.version(path)))
    return Buffer.byteLength(await readableDiff(folder, comparison));
  let total = 0;
  for (const path of paths) {
    const bytes = await to.read(path);
    // As in a diff, a binary file is only named.
    total += bytes && !bytes.includes(0) ? bytes.length : path.length;
  }
  return total;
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
