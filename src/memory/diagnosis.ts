import type { Subject } from "../core/hold.js";
import { clip } from "../core/kernel/decision.js";
import type { Ref } from "../core/kernel/ref.js";
import { StageSummary } from "../core/plan/stage.js";
import { Review, worstFirst } from "../core/step/review.js";
import { type Brake, RoundRecord } from "../core/step/step.js";
import type { Blobs } from "../store/blobs.js";
import { readAll } from "../store/read-blobs.js";
import { say } from "../text/sentence.js";

const brakes: Record<Brake, string> = {
  outOfRounds: "It used all of its rounds.",
  noProgress: "Its score stopped improving.",
  sameIssues: "A round fixed none of the issues that it was given.",
  tooManyGaps: "Its worker kept lacking information.",
};

const worstThree = (problems: string[]): string =>
  [...new Set(problems)]
    .slice(0, 3)
    .map((problem) => clip(problem, 200))
    .join(" / ");

/** `problems` is what kept failing, and `text` adds the brake and the scores by round. */
export async function diagnoseStep(
  blobs: Blobs,
  step: { brake: Brake; rounds: Ref<RoundRecord>[] },
): Promise<{ problems: string; text: string }> {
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
    ...issues.map(({ location, problem }) => (location ? `${location}: ${say(problem)}` : say(problem))),
    ...unmet.map(({ evidence }) => evidence),
  ]);
  const scores = rounds.map(({ score, failedAt }) => score ?? `failed ${failedAt}`).join(", ");
  const parts = [
    brakes[step.brake],
    scores && `Scores by round: ${scores}.`,
    problems && `Kept failing: ${problems}`,
  ];
  return { problems, text: parts.filter(Boolean).join(" ") };
}

function isOpen({ status }: { status: string }): boolean {
  return status === "open";
}

/** What had gone wrong when this hold was open. Null for a hold that is part of a task's normal course. */
export async function troubleOf(blobs: Blobs, subject: Subject): Promise<string | null> {
  switch (subject.kind) {
    case "fault":
      return `The ${subject.job.kind} job failed: ${clip(say(subject.cause), 500)}`;
    case "diagnosis":
      return `"${subject.title}" was stuck. ${(await diagnoseStep(blobs, subject)).text}`;
    case "redGate": {
      const { name, failures } = await blobs.read(subject.summary, StageSummary);
      return `The ${name} gate was red: ${worstThree(failures.map((failure) => say(failure)))}`;
    }
    case "limit":
      return subject.limit === "growth"
        ? `The stage reached its limit with ${subject.reached} added steps.`
        : `The ${subject.limit === "stageTime" ? "stage" : "task"} reached its limit after ${subject.reached} minutes of work.`;
    default:
      return null;
  }
}
