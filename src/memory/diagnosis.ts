import type { Subject } from "../core/hold.js";
import { clipText } from "../core/kernel/decision.js";
import type { Ref } from "../core/kernel/ref.js";
import { StageSummary } from "../core/plan/stage.js";
import { Review, worstFirst } from "../core/step/review.js";
import { type Brake, RoundRecord } from "../core/step/step.js";
import type { Blobs } from "../store/blobs.js";
import { readAll } from "../store/read-blobs.js";
import { say, sentence, type Text } from "../text/sentence.js";

/** The first three that differ, given worst first. */
function worstThree(problems: Text[]): Text[] {
  const distinct = new Map(problems.map((problem) => [say(problem), problem]));
  return [...distinct.values()].slice(0, 3).map((problem) => clipText(problem, 200));
}

/** `problems` is what kept failing, and `text` adds the brake and the scores by round. */
export async function diagnoseStep(
  blobs: Blobs,
  step: { brake: Brake; rounds: Ref<RoundRecord>[] },
): Promise<{ problems: Text[]; text: Text }> {
  const rounds = await readAll(blobs, step.rounds, RoundRecord);
  const last = rounds.at(-1);
  const reviews = await readAll(blobs, last?.reviews ?? [], Review);
  const open = new Set([
    ...(last?.issues ?? []).map(({ id }) => id),
    ...reviews.flatMap(({ earlierIssues }) => earlierIssues.filter(isOpen)).map(({ id }) => id),
  ]);
  const issues = worstFirst(rounds.flatMap((round) => round.issues).filter(({ id }) => open.has(id)));
  const unmet = reviews.flatMap(({ criteria }) => criteria.filter(({ met }) => !met));
  const problems = worstThree([
    ...issues.map(({ location, problem }) =>
      location ? sentence("rules.failedAt", { location, problem }) : problem,
    ),
    ...unmet.map(({ evidence }) => evidence),
  ]);
  const scores = rounds.map(({ score, failedAt }) =>
    score === null ? sentence("failures.unscored", { failedAt: failedAt ?? "" }) : String(score),
  );
  return {
    problems,
    text: sentence("failures.step", { why: sentence(`failures.${step.brake}`), scores, problems }),
  };
}

function isOpen({ status }: { status: string }): boolean {
  return status === "open";
}

/** What had gone wrong when this hold was open. Null for a hold that is part of a task's normal course. */
export async function troubleOf(blobs: Blobs, subject: Subject): Promise<Text | null> {
  switch (subject.kind) {
    case "fault":
      return sentence("failures.job", { job: subject.job.kind, cause: clipText(subject.cause, 500) });
    case "diagnosis":
      return sentence("failures.stuck", {
        title: subject.title,
        diagnosis: (await diagnoseStep(blobs, subject)).text,
      });
    case "redGate": {
      const { name, failures } = await blobs.read(subject.summary, StageSummary);
      return sentence("failures.redGate", { stage: name, problems: worstThree(failures) });
    }
    case "limit":
      return sentence(`failures.${subject.limit}`, { reached: subject.reached });
    default:
      return null;
  }
}
