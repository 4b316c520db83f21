import { randomUUID } from "node:crypto";
import { copyFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileSet } from "../file-set.js";
import { git, makeBare } from "./git.js";
import type { Base } from "./mirror.js";

export const identity = { name: "Tiller", email: "tiller@tiller.invalid" };

/** Lends a repository that can read the mirror. What a task adds goes with it, and never reaches the mirror. */
export async function withScratch<T>(
  folder: string,
  base: Base | null,
  use: (gitFolder: string) => Promise<T>,
): Promise<T> {
  const gitFolder = await mkdtemp(join(folder, "git-"));
  try {
    await makeBare(gitFolder);
    if (base) {
      await writeFile(join(gitFolder, "objects/info/alternates"), join(base.mirror.gitFolder, "objects"));
      const shallow = join(base.mirror.gitFolder, "shallow");
      if (existsSync(shallow)) await copyFile(shallow, join(gitFolder, "shallow"));
    }
    return await use(gitFolder);
  } finally {
    await rm(gitFolder, { recursive: true, force: true });
  }
}

interface Branch {
  files: FileSet;
  paths: string[];
  parent?: string | undefined;
  /** Bytes that stand in for some of the files' own. */
  substitutes?: Map<string, Buffer> | undefined;
}

/** Makes a branch in one process: `parent`, or nothing, with those paths as they are in `files`. */
export async function importBranch(
  gitFolder: string,
  branch: string,
  { files, paths, parent, substitutes }: Branch,
): Promise<void> {
  const header = `commit refs/heads/${branch}\ncommitter ${identity.name} <${identity.email}> 0 +0000\ndata 0\n`;
  const removals = [header, parent ? `from ${parent}\n` : ""];
  const additions: Buffer[] = [];
  for (const path of paths) {
    const version = files.version(path);
    const quoted = JSON.stringify(path);
    if (!version) removals.push(`D ${quoted}\n`);
    else if ("oid" in version && !substitutes?.has(path))
      additions.push(Buffer.from(`M ${version.mode} ${version.oid} ${quoted}\n`));
    else {
      const bytes = substitutes?.get(path) ?? (await files.content(version));
      additions.push(Buffer.from(`M ${version.mode} inline ${quoted}\ndata ${bytes.length}\n`), bytes);
    }
  }
  const input = Buffer.concat([Buffer.from(removals.join("")), ...additions]);
  await git(gitFolder, ["fast-import", "--quiet"], { input });
}

/** Git's id for these files. */
export async function treeOf(gitFolder: string, files: FileSet): Promise<string> {
  const branch = randomUUID();
  const paths = files.entries().map(({ path }) => path);
  await importBranch(gitFolder, branch, { files, paths, parent: files.base?.commit });
  return (await git(gitFolder, ["rev-parse", `${branch}^{tree}`])).toString().trim();
}

export async function commitTree(
  gitFolder: string,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  const config = { "user.name": identity.name, "user.email": identity.email };
  return (await git(gitFolder, args, { input: Buffer.from(`${message}\n`), config })).toString().trim();
}
