import { PullRequestReview } from "../../core/branches/critique.js";
import { Feedback } from "../../core/branches/feedback.js";
import type { ReviewTarget } from "../../core/deliver/delivery.js";
import { CheckReport } from "../../core/evidence/check.js";
import type { Task } from "../../core/task.js";
import type { NewReview, Reply } from "../../github/comments.js";
import type { Blobs } from "../../store/blobs.js";
import { catalogFor } from "../../text/languages.js";
import { cutMiddle } from "../cut.js";
import { acceptedResult, fenced, runsSummary } from "../reports.js";

const maxPartCharacters = 15_000;

const part = (text: string): string => fenced(cutMiddle(text, maxPartCharacters));

/** For each review comment, what the accepted result says of its criterion, whether it was met or not. */
export async function repliesOf(task: Task, blobs: Blobs): Promise<Reply[]> {
  const t = catalogFor(task.language);
  const words = t.github.posted;
  const { criteria, runs } = await acceptedResult(task, blobs);
  const replies: Reply[] = [];
  for (const { number, status, evidence, quote } of criteria) {
    const entry = task.git.answering[number - 1];
    if (entry?.kind !== "comment") continue;
    const { id, thread, url } = await blobs.read(entry.ref, Feedback);
    const body = [
      words.verdict({ status, comment: thread === null ? url : null }),
      part([evidence, quote].filter(Boolean).join("\n\n")),
      words.checks,
      part(runsSummary(runs, t)),
    ];
    replies.push({ key: `${task.id}/${id}`, thread, body: body.join("\n\n") });
  }
  return replies;
}

export async function reviewOf(task: Task, blobs: Blobs, target: ReviewTarget): Promise<NewReview> {
  const t = catalogFor(task.language);
  const words = t.github.posted;
  const { summary, findings, report, leftOut } = await blobs.read(target.review, PullRequestReview);
  const { runs } = await blobs.read(report, CheckReport);
  const comments = findings.map(({ severity, path, line, problem, suggestion, test, failed }) => ({
    path,
    line,
    body: [
      part(
        `[${t.evidence.report.severity({ severity })}] ${[problem, suggestion].filter(Boolean).join("\n\n")}`,
      ),
      ...(test && failed.length > 0
        ? [words.test, part(`$ ${test.command}\n${failed.join("\n")}\n\n${test.path}:\n${test.content}`)]
        : []),
    ].join("\n\n"),
  }));
  const body = [words.review, part(summary), words.checks, part(runsSummary(runs, t))];
  if (leftOut > 0) body.push(t.github.leftOut({ files: leftOut }));
  return { key: `${task.id}/${target.review}`, commit: target.commit, body: body.join("\n\n"), comments };
}
