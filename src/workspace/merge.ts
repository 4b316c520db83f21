import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type FileSet, sameVersion } from "./file-set.js";
import { tryGit } from "./git/git.js";
import { modes } from "./git/mirror.js";
import { withScratch } from "./git/scratch.js";
import { foldersAbove } from "./paths.js";

interface Sides {
  base: FileSet;
  ours: FileSet;
  theirs: FileSet;
}

const aside = (path: string): string => `${path}~conflict`;

/** Merges into `ours`, and gives the paths in conflict. Git runs only for a file that both sides changed. */
export async function mergeInto(folder: string, sides: Sides): Promise<string[]> {
  const { base, ours, theirs } = sides;
  const conflicts: string[] = [];
  for (const { path, kind } of theirs.changesSince(base)) {
    if (sameVersion(ours.version(path), theirs.version(path))) {
      if (kind === "test") ours.take(path, theirs);
    } else if (sameVersion(ours.version(path), base.version(path))) ours.take(path, theirs);
    else if (!(await mergeFile(folder, sides, path))) conflicts.push(await leaveToResolve(sides, path));
  }
  return [...new Set([...conflicts, ...(await moveFilesOffFolders(ours))])].sort();
}

/** False on a conflict. Where markers are impossible, a change outlives a removal, and our binary file stays. */
async function mergeFile(folder: string, { base, ours, theirs }: Sides, path: string): Promise<boolean> {
  const [our, their] = [ours.version(path), theirs.version(path)];
  if (!our) ours.take(path, theirs);
  if (!our || !their) return false;
  const { exitCode, stdout } = await withScratch(folder, null, async (gitFolder) => {
    for (const [name, side] of Object.entries({ ours, base, theirs })) {
      await writeFile(join(gitFolder, name), (await side.read(path)) ?? "");
    }
    return tryGit(gitFolder, ["merge-file", "--stdout", "ours", "base", "theirs"]);
  });
  // Up to 127, the status is the number of conflicts.
  if (exitCode === null || exitCode > 127 || (exitCode > 0 && isTesters({ ours, theirs }, path)))
    return false;
  const mode = our.mode === base.version(path)?.mode ? their.mode : our.mode;
  ours.write(path, stdout, their.kind === "test" ? "test" : our.kind, mode === modes.executable);
  return exitCode === 0;
}

function isTesters({ ours, theirs }: Omit<Sides, "base">, path: string): boolean {
  return ours.version(path)?.kind === "test" && theirs.version(path)?.kind !== "test";
}

/** Only the tester may change its file, so any other step gets its own version back under a new name. */
async function leaveToResolve(sides: Sides, path: string): Promise<string> {
  const their = sides.theirs.version(path);
  if (!their || !isTesters(sides, path)) return path;
  const bytes = await sides.theirs.content(their);
  sides.ours.write(aside(path), bytes, their.kind, their.mode === modes.executable);
  return aside(path);
}

/** One side made a file where the other made a folder. As in git, the file gets a new name. */
async function moveFilesOffFolders(files: FileSet): Promise<string[]> {
  const present = files.entries().filter((entry) => entry.blob !== null);
  const folders = new Set(present.flatMap((entry) => foldersAbove(entry.path)));
  const moved: string[] = [];
  for (const { path, kind, executable } of present) {
    const bytes = folders.has(path) && (await files.read(path));
    if (!bytes) continue;
    files.write(aside(path), bytes, kind, executable);
    files.remove(path, kind);
    moved.push(aside(path));
  }
  return moved;
}
