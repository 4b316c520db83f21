import { utimesSync } from "node:fs";
import { appendFile, cp, mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { apartObjects, borrowObjects, git, makeBare, tryGit } from "./git.js";

// A force-push can take a task's commit from the remote at any time, also after the mirror has gone.
// So a mirror notes the commits that were used, and their files, without history, outlast it in a folder beside it.

const keepMs = 90 * 24 * 60 * 60_000;

export const keptFolderOf = (gitFolder: string): string => gitFolder.replace(/\.git$/, ".kept");
const namesIn = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

/** `submodules` are the commits of those that are checked out in it. */
export async function noteUse(gitFolder: string, commit: string, submodules: string[]): Promise<void> {
  await mkdir(join(gitFolder, "used"), { recursive: true });
  await writeFile(join(gitFolder, "used", commit), submodules.join("\n"));
}

/** Dates a mirror, or its note of a commit, as used now. False if it has been removed. */
export function renewUse(gitFolder: string, commit?: string): boolean {
  try {
    utimesSync(commit ? join(gitFolder, "used", commit) : gitFolder, new Date(), new Date());
    return true;
  } catch {
    return false;
  }
}

/** The commits that a folder's notes still ask for, with their submodules'. Older notes are removed. */
export async function usedCommits(folder: string): Promise<string[]> {
  const commits: string[] = [];
  for (const commit of await namesIn(join(folder, "used"))) {
    const note = join(folder, "used", commit);
    if ((await stat(note)).mtimeMs < Date.now() - keepMs) await rm(note, { force: true });
    else commits.push(commit, ...((await readFile(note, "utf8")).match(/\w+/g) ?? []));
  }
  return commits;
}

/** Saves the used commits of a mirror that is about to be removed, in one pack with those saved before. */
export async function keepUsed(gitFolder: string): Promise<void> {
  if ((await usedCommits(gitFolder)).length === 0) return;
  const kept = keptFolderOf(gitFolder);
  const [packs, alternates] = [join(kept, "objects/pack"), join(kept, "objects/info/alternates")];
  await makeBare(kept);
  await cp(join(gitFolder, "used"), join(kept, "used"), { recursive: true, preserveTimestamps: true });
  const earlier = await namesIn(packs);
  await borrowObjects(kept, gitFolder);
  const pack = await packInto(kept, join(kept, "objects"), await usedCommits(kept));
  await rm(alternates, { force: true });
  for (const name of earlier) if (!name.includes(pack)) await rm(join(packs, name), { force: true });
}

/** Puts a saved commit back in the mirror, if there is one. Its history then ends with it. */
export async function restoreKept(gitFolder: string, commit: string): Promise<void> {
  const kept = keptFolderOf(gitFolder);
  if ((await namesIn(kept)).length === 0) return;
  if ((await tryGit(kept, ["cat-file", "-e", "--end-of-options", commit])).exitCode !== 0) return;
  await appendFile(join(gitFolder, "shallow"), `${commit}\n`);
  await packInto(kept, join(gitFolder, apartObjects), [commit]);
}

/** Gives the new pack's id. Git writes a pack whole or not at all, and takes no lock that a kill could leave. */
async function packInto(from: string, objects: string, commits: string[]): Promise<string> {
  const list = ["rev-list", "--objects", "--no-walk", "--ignore-missing", "--stdin"];
  const input = await git(from, list, { input: Buffer.from(`${commits.join("\n")}\n`) });
  await mkdir(join(objects, "pack"), { recursive: true });
  return String(await git(from, ["pack-objects", "--quiet", join(objects, "pack/pack")], { input })).trim();
}
