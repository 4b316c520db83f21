import type { PushTarget } from "../deliver/delivery.js";
import type { Task } from "../task.js";

/** The branch for the task's next pull request. A branch that has had one is not used again. */
export function ownBranch({ id, git }: Pick<Task, "id" | "git">): string {
  return `tiller/${id.replace(/[^\w-]/g, "-")}${git.opened > 0 ? `-${git.opened + 1}` : ""}`;
}

export function isOwnBranch(task: Task, branch: string): boolean {
  const first = ownBranch({ id: task.id, git: { ...task.git, opened: 0 } });
  return branch === first || branch.startsWith(`${first}-`);
}

/** Where accepted code may be pushed. Null when it can only be delivered as a patch. */
export function pushTarget(task: Task): PushTarget | null {
  const { start, against, answering, following } = task.git;
  if (start?.foreign) return null;
  const { branch = null, pullRequest = null } = start ?? {};
  if (branch && pullRequest?.state === "open" && !branch.isProtected && !branch.isBase) {
    const comments = answering.filter(({ kind }) => kind === "comment");
    const replies = following?.number === pullRequest.number ? comments.length : 0;
    return { kind: "push", branch: branch.name, pullRequest: pullRequest.number, replies };
  }
  // A pull request from a stray commit would bring along commits that nobody asked for.
  if (start && !branch && !pullRequest && !start.inBase) return null;
  return { kind: "open", branch: ownBranch(task), against };
}
