import type { FileSet } from "../file-set.js";
import { git, tryGit } from "../git/git.js";
import type { Base } from "../git/mirror.js";
import { identity, importBranch } from "../git/scratch.js";

interface Push {
  /** A scratch repository. */
  gitFolder: string;
  base: Base;
  files: FileSet;
  branch: string;
  title: string;
}

/**
 * Brings the remote branch to these files, by adding commits only. Gives what went wrong, or null.
 * Tiller's own commits form one line from the base, which is merged with any that people added.
 */
export async function pushBranch({ gitFolder, base, files, branch, title }: Push): Promise<string | null> {
  const { remote } = base.mirror;
  const ref = `refs/heads/${branch}`;
  const trailer = `Tiller-Branch: ${branch}`;
  const ask = async (...args: string[]): Promise<string> => (await git(gitFolder, args)).toString().trim();
  const commit = async (tree: string, parents: string[], subject: string): Promise<string> => {
    const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
    const input = Buffer.from(`${subject.replace(/[\s\0]+/g, " ")}\n\n${trailer}\n`);
    const config = { "user.name": identity.name, "user.email": identity.email };
    return (await git(gitFolder, args, { input, config })).toString().trim();
  };

  const listed = await remote.git(gitFolder, ["ls-remote", "--exit-code"], [ref]);
  const exists = listed.exitCode !== 2;
  if (exists) {
    const fetched = await remote.git(
      gitFolder,
      ["fetch", "--quiet", "--no-tags"],
      [`${ref}:refs/heads/theirs`],
    );
    if (fetched.exitCode !== 0)
      return `The repository could not be reached (${fetched.stderr}). Check its url and GITHUB_TOKEN.`;
  }
  const head = exists ? await ask("rev-parse", "theirs") : base.commit;
  const own = ["--no-merges", `--author=${identity.email}`, "--fixed-strings", `--grep=${trailer}`];
  const last =
    (await ask("rev-list", "-1", "--topo-order", ...own, `${base.commit}..${head}`)) || base.commit;

  const paths = files.entries().map((entry) => entry.path);
  await importBranch(gitFolder, "wanted", { files, paths, parent: base.commit });
  const tree = await ask("rev-parse", "wanted^{tree}");
  if (tree === (await ask("rev-parse", `${last}^{tree}`))) {
    return exists
      ? null
      : "The task changed no code or tests, so there is nothing to open a pull request for.";
  }
  let next = await commit(tree, [last], title);
  if (head !== last) {
    const merged = await tryGit(gitFolder, [
      "merge-tree",
      "--write-tree",
      "--name-only",
      "--no-messages",
      head,
      next,
    ]);
    const [mergedTree = "", ...conflicts] = merged.stdout.toString().trim().split("\n");
    if (merged.exitCode !== 0) {
      const why =
        conflicts.length > 0
          ? `they conflict in ${conflicts.slice(0, 10).join(", ")}`
          : "that takes git 2.38 and a shared history";
      return `Others have pushed to ${branch}, and their commits could not be merged: ${why}. Nothing was pushed; apply the patch by hand.`;
    }
    next = await commit(mergedTree, [head, next], `Merge the follow-up into ${branch}`);
  }
  const pushed = await remote.git(gitFolder, ["push", "--quiet"], [`${next}:${ref}`]);
  if (pushed.exitCode === 0) return null;
  return `${branch} could not be pushed (${pushed.stderr}). Check that GITHUB_TOKEN may write the repository's contents.`;
}
