import { Feedback } from "../../core/branches/feedback.js";
import type { JobContext } from "../context.js";

/** Which commit a task is on, and what it has to put right there. */
export interface CommitInput {
  id: string;
  repository: string;
  branch: string | null;
  pullRequest: number | null;
  conflicts: string[];
  feedback: { kind: Feedback["kind"]; label: string; text: string }[];
}

export async function commitInput({ task: { base, git }, blobs }: JobContext): Promise<CommitInput | null> {
  if (!base) return null;
  const feedback = await Promise.all(git.answering.map(({ ref }) => blobs.read(ref, Feedback)));
  return {
    id: (git.start?.commit ?? base.commit).slice(0, 12),
    repository: base.repository,
    branch: git.start?.branch?.name ?? null,
    pullRequest: git.start?.pullRequest?.number ?? null,
    conflicts: git.conflicts,
    feedback: feedback.map(({ kind, from, where, text }) => ({
      kind,
      label: `${from} ${where}`.trim(),
      text,
    })),
  };
}
