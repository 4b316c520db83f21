import { PullRequestReview } from "../../core/branches/critique.js";
import { Feedback } from "../../core/branches/feedback.js";
import type { Place } from "../../core/branches/place.js";
import { asItWasAt } from "../../core/branches/start.js";
import type { Action, ReviewTarget } from "../../core/deliver/delivery.js";
import { CheckReport } from "../../core/evidence/check.js";
import { notShown as notShownBy } from "../../core/evidence/verdict.js";
import type { SubjectOf } from "../../core/hold.js";
import { clip } from "../../core/kernel/decision.js";
import type { Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import { reportParts } from "./evidence.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import type { Part } from "./layout.js";
import { bold, bullet, codeBlock, headed, type Line, line, quote } from "./lines.js";

const shownLogCharacters = 600;

const short = (commit: string): string => commit.slice(0, 12);

/** Addresses come from GitHub, and only a plain one is made a link. */
export function linkLine(url: string): Line {
  return line(/^https?:\/\/\S{1,2000}$/.test(url) ? { type: "link", url } : url);
}

/** Which commit the task is on, and by what name. */
export function workingOn({ base, git: { start } }: Task, t: Catalog): Line[] {
  return base ? commitLines(base, start, t) : [];
}

export function commitLines(
  base: { repository: string; commit: string },
  start: Place | null,
  t: Catalog,
): Line[] {
  const place = {
    repository: base.repository,
    commit: short(start?.commit ?? base.commit),
    branch: start?.branch ? clip(start.branch.name, 255) : null,
    pullRequest: start?.pullRequest?.number ?? null,
    foreign: start?.foreign ?? false,
  };
  return [line(t.github.workingOn(place))];
}

/** The commit and the files that an action is on. */
export function treeLine({ repository, tree }: Action, { task, holdId, t }: HoldSource): Line {
  const commit = task.base?.repository === repository ? asItWasAt(task, holdId).base?.commit : undefined;
  return line(t.action.target({ repository, commit: commit ? short(commit) : null, changed: tree !== null }));
}

/** All that approving a push does. */
export function pushLines(action: Action, source: HoldSource): Line[] {
  const { target } = action;
  const { t } = source;
  const effect =
    target?.kind === "push"
      ? action.tree === null
        ? t.github.repliesEffect(target)
        : t.github.pushEffect(target)
      : target?.kind === "open"
        ? t.github.openEffect(target)
        : t.action.pullRequestEffect;
  return [line(effect), treeLine(action, source)];
}

export function forkContent({ repository, place }: SubjectOf<"fork">, { t }: HoldSource): HoldContent {
  const { commit, pullRequest } = place;
  return {
    title: t.github.forkTitle,
    ask: t.github.forkAsk,
    parts: [
      [
        line(t.github.forkEffect({ repository, commit })),
        ...(pullRequest ? [linkLine(pullRequest.url)] : []),
      ],
    ],
    smallPrint: t.github.forkNote,
  };
}

export async function feedbackContent(
  subject: SubjectOf<"feedback">,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const { pullRequest, url, estimate, budget, rounds } = subject;
  const feedback = await Promise.all(subject.feedback.map(({ ref }) => blobs.read(ref, Feedback)));
  return {
    title: t.github.feedbackTitle({ pullRequest }),
    ask: t.github.feedbackAsk,
    parts: [
      [linkLine(url)],
      ...feedback.map(({ kind, from, where, text }, i) => [
        line(t.github.feedback[kind]({ number: i + 1, from, where })),
        kind === "comment"
          ? quote(text)
          : codeBlock(text.slice(-shownLogCharacters).toWellFormed().trim() || "…"),
      ]),
      [
        line(
          t.github.feedbackCost({
            estimate: t.amounts.spend(estimate),
            budget: t.amounts.spend(budget, estimate),
          }),
        ),
      ],
    ],
    smallPrint: t.github.feedbackNote({ rounds }),
  };
}

/** Findings are shown as plain text, which is how they are posted. */
export async function reviewContent(
  target: ReviewTarget,
  earlier: Part,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const { summary, findings, dropped, leftOut, ...review } = await blobs.read(
    target.review,
    PullRequestReview,
  );
  const report = await blobs.read(review.report, CheckReport);
  const notShown = [
    ...notShownBy(report).map((text) => say(text, t)),
    ...(report.runs.length === 0 ? [t.github.noChecks] : []),
    ...(leftOut > 0 ? [t.github.leftOut({ files: leftOut })] : []),
    ...(dropped > 0 ? [t.github.dropped({ findings: dropped })] : []),
  ];
  return {
    title: t.github.reviewTitle({ pullRequest: target.pullRequest, findings: findings.length }),
    ask: t.github.reviewAsk,
    parts: [
      earlier,
      [line(t.github.reviewed({ commit: short(target.commit) })), line(summary)],
      headed(
        t.github.notShown,
        notShown.map((text) => bullet(text)),
      ),
      ...reportParts(report.runs, report.sensitive, t),
      ...findings.map(({ severity, path, line: number, problem, suggestion, test, failed }) => [
        line(t.github.finding({ severity, place: `${path}:${number}` })),
        line([problem, suggestion].filter(Boolean).join("\n")),
        ...(test && failed.length > 0
          ? [line(t.github.shownByTest({ ...test, failed })), codeBlock(test.content)]
          : [line(bold(t.github.notShownByTest))]),
      ]),
    ],
    smallPrint: t.github.reviewNote,
  };
}
