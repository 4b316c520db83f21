import type { Feedback } from "../../../src/core/branches/feedback.js";
import type { CheckReport } from "../../../src/core/evidence/check.js";
import type { Answers } from "../../../src/core/jobs.js";
import type { Result } from "../../../src/core/events.js";
import { type Effect, nameToSeek } from "../../../src/core/kernel/effect.js";
import { comment, failure, forkAt, notFound, poll, pullRequestAt } from "../../core/github-samples.js";
import type { DrivenTask } from "./driven-task.js";

/** As `Whim`, which wander.ts declares. */
type Words = { below: (bound: number) => number; text: (usual: string) => string };

const feedbackFor = ({ below, text }: Words, id: string): Feedback =>
  below(2) === 0
    ? comment(id, { text: text("Why not a map?"), where: text("leave.js:3") })
    : failure(id, { text: text("not ok 1"), from: text("CI / test"), failsOnBase: below(4) === 0 });

export function soughtOnGitHub({ below, text }: Words, { blobs }: DrivenTask, effect: Effect): Result {
  if (below(4) === 0) return below(2) === 0 ? notFound(null) : notFound("hr-portal", [text("feature")]);
  const commit = `${effect.id}`.padEnd(40, "a");
  const place = below(2) === 0 ? forkAt(commit) : pullRequestAt(commit, text("feature"));
  const overview = blobs.add({
    instructions: text("Use tabs."),
    description: text("Half days"),
    changes: { since: "abc123", diff: text("+half"), isWhole: below(2) === 0 },
  });
  const named = { name: nameToSeek(effect)!, place, overview };
  return { type: "sought", browsed: { repository: "hr-portal", commit, named } };
}

export function answersOnGitHub(
  whim: Words,
  { task, blobs }: DrivenTask,
  { id }: Effect,
  report: () => CheckReport,
) {
  const { below, text } = whim;
  const finding = () => ({
    severity: "high" as const,
    path: text("leave.js"),
    line: 3,
    quote: "days",
    problem: text("Half days are lost."),
    suggestion: text("Do not round."),
    test: { path: text("half.test.js"), content: text("test('half')"), command: text("node --test") },
  });
  return {
    locate(): Answers["locate"] {
      const commit = `${id}`.padEnd(40, "a");
      const open = pullRequestAt(commit, task.git.pushed ? `tiller/${task.id}` : text("feature"), 7);
      const failed = failure("1", { text: text("not ok 1") });
      const failures =
        task.brief?.purpose === "fixCi" && below(2) === 0 ? [{ ...failed, ref: blobs.add(failed) }] : [];
      return {
        place: [open, open, open, forkAt(commit), null][below(5)] ?? null,
        similar: [text("feature")],
        failures,
      };
    },
    compare: (): Answers["compare"] => ({
      tree: null,
      report: blobs.add(report()),
      description: blobs.add(text("Half days")),
      leftOut: below(2),
    }),
    critique: (): Answers["critique"] => ({ summary: "It adds half days.", findings: [], misplaced: [] }),
    prove: (): Answers["prove"] => ({
      review: blobs.add({
        summary: text("It adds half days."),
        findings: Array.from({ length: [0, 2, 15][below(3)] ?? 0 }, (_, i) => ({
          ...finding(),
          failed: i % 2 ? [text("half")] : [],
        })),
        dropped: below(2),
        leftOut: below(2),
        report: blobs.add(report()),
      }),
    }),
  };
}

export function bringFeedback(whim: Words, driven: DrivenTask) {
  const { task } = driven;
  const feedback = Array.from({ length: whim.below(2) === 0 ? 2 : 12 }, (_, i) =>
    feedbackFor(whim, `${task.nextId}.${i}`),
  );
  driven.apply(poll(task, feedback));
}
