import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import type { FileSet } from "../file-set.js";
import { commitTree, treeOf } from "../git/commits.js";
import { git } from "../git/git.js";
import type { Base } from "../git/mirror.js";

interface Push {
  /** A scratch repository. */
  gitFolder: string;
  base: Base;
  files: FileSet;
  branch: string;
  /** The branch may be made if it is not there. */
  mayCreate: boolean;
  title: string;
}

/**
 * Adds one commit, with exactly these files, on top of the base that they were checked on. It never
 * merges or forces: null means that the branch is no longer at that base, and nothing was pushed.
 */
export async function pushCommit({
  gitFolder,
  base,
  files,
  branch,
  mayCreate,
  title,
}: Push): Promise<string | null> {
  const { mirror } = base;
  const ref = `refs/heads/${branch}`;
  const ask = async (...args: string[]): Promise<string> => (await git(gitFolder, args)).toString().trim();
  const readHead = async (): Promise<string | undefined> => (await mirror.refs()).get(ref);
  const tree = await treeOf(gitFolder, files);
  const unchanged = tree === (await ask("rev-parse", `${base.commit}^{tree}`));

  const head = await readHead();
  if (head === undefined && !mayCreate) return null;
  if (head !== undefined && head !== base.commit) {
    // An earlier attempt whose outcome was lost may have pushed it.
    const commits = await ask("log", "--format=%H %T %P", `${base.commit}..${await mirror.fetch(ref)}`);
    return (
      commits
        .split("\n")
        .find((line) => line.endsWith(` ${tree} ${base.commit}`))
        ?.split(" ")[0] ?? null
    );
  }
  if (unchanged && head !== undefined) return head;
  if (unchanged) throw new JobFault({ kind: "lasting", cause: sentence("github.nothingToPush") });

  const commit = await commitTree(gitFolder, tree, [base.commit], title.replaceAll("\0", " "));
  const pushed = await mirror.remote.git(gitFolder, ["push", "--quiet"], [`${commit}:${ref}`]);
  if (pushed.exitCode === 0) return commit;
  const now = await readHead();
  if (now !== head) return now === commit ? commit : null;
  throw new JobFault({
    kind: "lasting",
    cause: sentence("github.pushRefused", { branch, said: pushed.stderr }),
  });
}
