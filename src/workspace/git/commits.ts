import { randomUUID } from "node:crypto";
import type { FileSet } from "../file-set.js";
import { asCommitted } from "./attributes.js";
import { git } from "./git.js";

export const identity = { name: "Tiller", email: "tiller@tiller.invalid" };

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
  const written = [];
  for (const path of paths) {
    const version = files.version(path);
    if (version && "blob" in version && !substitutes?.has(path))
      written.push({ path, bytes: await files.content(version) });
  }
  // A file with line ends that its attributes forbid would show as modified in every clone.
  const contents = new Map([
    ...written.map(({ path, bytes }) => [path, bytes] as const),
    ...(await asCommitted(gitFolder, files, written, "stored")),
    ...(substitutes ?? []),
  ]);
  for (const path of paths) {
    const version = files.version(path);
    const quoted = JSON.stringify(path);
    if (!version) removals.push(`D ${quoted}\n`);
    else if ("oid" in version && !substitutes?.has(path))
      additions.push(Buffer.from(`M ${version.mode} ${version.oid} ${quoted}\n`));
    else {
      const bytes = contents.get(path) ?? (await files.content(version));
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
