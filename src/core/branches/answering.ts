import { sentence, type Text } from "../../text/sentence.js";
import type { StepSpec } from "../plan/plan.js";
import { named, type Policy } from "../policy.js";
import { isPatched, isSource } from "../step/file-kinds.js";
import type { Change } from "../step/tree.js";
import type { Task } from "../task.js";
import type { Feedback } from "./feedback.js";

/** In a round of feedback, each piece is the criterion of its number. */
export function isRound({ git, brief }: Task): boolean {
  return git.answering.length > 0 && brief?.purpose !== "fixCi";
}

const hasComments = ({ git }: Task): boolean => git.answering.some(({ kind }) => kind === "comment");

/** A writer's new file goes to the thread, where whoever asked for it on the pull request would never see it. */
export function unpushedOutputs(task: Task, policy: Policy, steps: StepSpec[], existing: string[]): Text[] {
  if (!hasComments(task)) return [];
  return steps.flatMap(({ id, role, outputs }) => {
    const isNotes = steps.some(({ needs }) => needs.includes(id));
    if (isNotes || named(policy.workers, role)?.writes !== "document") return [];
    return outputs
      .filter((path) => !existing.includes(path) && !isSource(path))
      .map((path) =>
        sentence("rules.stepProblem", { id, problem: sentence("github.neverPushed", { path }) }),
      );
  });
}

/** A comment may need no change, but then only a model says so. */
export function commentsNotShown(task: Task, changes: Change[]): Text[] {
  return hasComments(task) && !changes.some(isPatched) ? [sentence("github.nothingChanged")] : [];
}

const ruledOutBy: Record<Feedback["kind"], string[]> = {
  comment: ["github.nothingChanged"],
  failure: ["github.notReproduced", "github.stillRed"],
};

/** The numbers of a round's criteria that cannot be called met, given what its gate found. */
export function unshownCriteria(task: Task): number[] {
  if (!isRound(task)) return [];
  const found = (task.stage?.notShown ?? []).flatMap((text) =>
    typeof text === "string" ? [] : text.sentence,
  );
  return task.git.answering.flatMap(({ kind }, i) =>
    found.some((name) => ruledOutBy[kind].includes(name)) ? [i + 1] : [],
  );
}
