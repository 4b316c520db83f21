import { z } from "zod";
import { sentence, Text } from "../../text/sentence.js";

export const Severity = z.enum(["high", "medium", "low"]);
export type Severity = z.infer<typeof Severity>;

export const Finding = z.object({
  severity: Severity,
  location: z.string(),
  problem: z.string(),
  suggestion: z.string(),
});
export type Finding = z.infer<typeof Finding>;

/** A finding by a model or by a check. */
export const Problem = Finding.extend({ problem: Text });
export type Problem = z.infer<typeof Problem>;

/** A problem, once code has given it an id. */
export const Issue = Problem.extend({ id: z.string() });
export type Issue = z.infer<typeof Issue>;

export const Review = z.object({
  criteria: z.array(
    z.object({ number: z.number(), evidence: z.string(), quote: z.string(), met: z.boolean() }),
  ),
  earlierIssues: z.array(z.object({ id: z.string(), status: z.enum(["fixed", "open"]) })),
  issues: z.array(Finding),
  improvement: z.string(),
  score: z.number(),
  /** For the person who accepts a small task, which has no acceptor. Otherwise "". */
  summary: z.string().default("").meta({ default: undefined }),
});
export type Review = z.infer<typeof Review>;

/** The acceptor's table: each acceptance criterion against its evidence. */
export const Assessment = z.object({
  criteria: z.array(
    z.object({
      number: z.number(),
      evidence: z.string(),
      quote: z.string(),
      /** `later` is for a criterion that a stage or action still to come will serve. */
      status: z.enum(["met", "unmet", "unverified", "later"]),
    }),
  ),
  summary: z.string(),
});
export type Assessment = z.infer<typeof Assessment>;

export function coverageProblem(judged: { number: number; evidence: string }[], count: number): Text | null {
  const numbers = new Set(
    judged.filter(({ evidence }) => evidence.trim() !== "").map(({ number }) => number),
  );
  const covered = Array.from({ length: count }, (_, i) => numbers.has(i + 1)).every(Boolean);
  return covered && judged.length === count ? null : sentence("rules.criteriaUnjudged", { count });
}

export function reviewProblem(review: Review, criteria: number, earlier: string[]): Text | null {
  const unmarked = earlier.filter((id) => !review.earlierIssues.some((mark) => mark.id === id));
  if (unmarked.length > 0) return sentence("rules.issuesUnmarked", { unmarked });
  if (!(review.score >= 0 && review.score <= 100)) return sentence("rules.scoreRange");
  if (review.improvement.trim() === "") return sentence("rules.noImprovement");
  return coverageProblem(review.criteria, criteria);
}

/** The verdict is worked out here and never taken from the reviewer. The score plays no part in it. */
export function passes(review: Review, open: { severity: Severity }[]): boolean {
  return review.criteria.every(({ met }) => met) && open.every(({ severity }) => severity !== "high");
}

export function worstFirst<T extends { severity: Severity }>(issues: T[]): T[] {
  return issues.toSorted(
    (a, b) => Severity.options.indexOf(a.severity) - Severity.options.indexOf(b.severity),
  );
}

/** The numbers of the criteria whose quotation is in none of the texts. Spacing does not count. */
export function misquotedIn(criteria: { number: number; quote: string }[], texts: string[]): number[] {
  const squeeze = (text: string): string => text.replaceAll(/\s+/g, " ").trim();
  const sources = ["", ...texts.map(squeeze)];
  return criteria
    .filter(({ quote }) => !sources.some((source) => source.includes(squeeze(quote))))
    .map(({ number }) => number);
}

/** A judge gets one chance to quote rightly, since its slip should not cost the work a round. */
export function quoteProblem(
  claimed: { number: number }[],
  misquoted: number[],
  repaired: boolean,
): Text | null {
  const numbers = claimed.map(({ number }) => number).filter((number) => misquoted.includes(number));
  return numbers.length > 0 && !repaired ? sentence("rules.misquoted", { numbers }) : null;
}

export function assessmentOf({ criteria, summary }: Review): Assessment {
  const rows = criteria.map(({ met, ...row }) => ({
    ...row,
    status: met ? ("met" as const) : ("unmet" as const),
  }));
  return { criteria: rows.toSorted((a, b) => a.number - b.number), summary };
}
