import { z } from "zod";
import type { Feedback } from "../core/branches/feedback.js";
import type { GitHubClient } from "./client.js";

const maxCommentCharacters = 6000;

const Written = z.object({
  id: z.number(),
  /** Null for an account that has been deleted. */
  user: z.object({ login: z.string(), type: z.string() }).nullable(),
  body: z.string().nullish(),
  html_url: z.string(),
});
type Written = z.infer<typeof Written>;

const LineComment = Written.extend({
  path: z.string(),
  line: z.number().nullish(),
  original_line: z.number().nullish(),
  in_reply_to_id: z.number().optional(),
  pull_request_review_id: z.number().nullable(),
});
const Review = Written.extend({ state: z.string() });
const Permission = z.object({ permission: z.string() });

/**
 * Ends all that Tiller writes, unseen. With a token Tiller writes under a person's name, so this is
 * how it knows its own comments, and how a second attempt knows what the first has posted.
 */
const mark = (key: string): string => `<!-- tiller:${key} -->`;
const isTillers = ({ body }: Written): boolean => /^<!-- tiller:\S+ -->$/.test(lastLine(body));
const lastLine = (body: Written["body"]): string => body?.trimEnd().split("\n").at(-1) ?? "";

function asFeedback(kind: string, { id, user, body, html_url }: Written): Feedback {
  return {
    id: `${kind}-${id}`,
    kind: "comment",
    from: user?.login ?? "",
    where: "",
    text: (body ?? "").slice(0, maxCommentCharacters).toWellFormed(),
    url: html_url,
    thread: null,
    failsOnBase: false,
  };
}

/** What people with write access have written on a pull request, less what is in `seen`. */
export async function newComments(github: GitHubClient, number: number, seen: string[]): Promise<Feedback[]> {
  const onLines = await github.list(`/pulls/${number}/comments`, LineComment);
  const reviews = await github.list(`/pulls/${number}/reviews`, Review);
  const talk = await github.list(`/issues/${number}/comments`, Written);
  const unsent = reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id);
  const ownReviews = reviews.filter(isTillers).map(({ id }) => id);
  const byPerson = (one: Written): boolean =>
    one.user?.type === "User" && !!one.body?.trim() && !isTillers(one);
  const comments = [
    ...onLines
      .filter((one) => byPerson(one) && ![...unsent, ...ownReviews].includes(one.pull_request_review_id ?? 0))
      .map((one) => ({
        ...asFeedback("line", one),
        where: [one.path, one.line ?? one.original_line].filter(Boolean).join(":"),
        thread: one.in_reply_to_id ?? one.id,
      })),
    // The words of an approval ask for nothing.
    ...reviews
      .filter((one) => byPerson(one) && ["COMMENTED", "CHANGES_REQUESTED"].includes(one.state))
      .map((one) => asFeedback("review", one)),
    ...talk.filter(byPerson).map((one) => asFeedback("talk", one)),
  ].filter(({ id }) => !seen.includes(id));

  const writers = new Set<string>();
  for (const login of new Set(comments.map(({ from }) => from))) {
    // On a public repository everyone has "read", and `author_association` hides private members.
    const found = await github.find(`/collaborators/${encodeURIComponent(login)}/permission`, Permission);
    if (found?.permission === "admin" || found?.permission === "write") writers.add(login);
  }
  return comments.filter(({ from }) => writers.has(from));
}

export interface Reply {
  /** Names this reply. One whose key is on the pull request already is not posted again. */
  key: string;
  thread: number | null;
  body: string;
}

export async function postReplies(github: GitHubClient, number: number, replies: Reply[]): Promise<void> {
  if (replies.length === 0) return;
  const there = [
    ...(await github.list(`/pulls/${number}/comments`, Written)),
    ...(await github.list(`/issues/${number}/comments`, Written)),
  ].map(({ body }) => lastLine(body));
  for (const { key, thread, body } of replies) {
    if (there.includes(mark(key))) continue;
    const path =
      thread === null ? `/issues/${number}/comments` : `/pulls/${number}/comments/${thread}/replies`;
    await github.write("POST", path, { body: `${body}\n\n${mark(key)}` }, Written);
  }
}

export interface NewReview {
  key: string;
  commit: string;
  body: string;
  comments: { path: string; line: number; body: string }[];
}

/** Only ever comments: it neither approves nor blocks. Gives the review's address. */
export async function postReview(github: GitHubClient, number: number, review: NewReview): Promise<string> {
  const path = `/pulls/${number}/reviews`;
  const there = (await github.list(path, Review)).find(({ body }) => lastLine(body) === mark(review.key));
  if (there) return there.html_url;
  const request = {
    commit_id: review.commit,
    event: "COMMENT",
    body: `${review.body}\n\n${mark(review.key)}`,
    comments: review.comments.map((comment) => ({ ...comment, side: "RIGHT" })),
  };
  return (await github.write("POST", path, request, Review)).html_url;
}
