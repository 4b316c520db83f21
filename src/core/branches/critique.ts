import { z } from "zod";
import { CheckReport, type Run } from "../evidence/check.js";
import { refTo, TextRef } from "../kernel/ref.js";
import { Severity } from "../step/review.js";
import { TreeRef } from "../step/tree.js";

const Test = z.object({ path: z.string(), content: z.string(), command: z.string() });

const LineFinding = z.object({
  severity: Severity,
  path: z.string(),
  /** As numbered after the change. */
  line: z.number(),
  /** What that line says, by which code checks the number. */
  quote: z.string(),
  problem: z.string(),
  suggestion: z.string(),
  /** A new file that fails because of the problem. */
  test: Test.nullable(),
});

/** A model's review of somebody's pull request. */
export const Critique = z.object({ summary: z.string(), findings: z.array(LineFinding) });
export type Critique = z.infer<typeof Critique>;

/** The pull request as changes to the commit that it branched from, and the checks on both. */
export const Comparison = z.object({
  tree: TreeRef,
  report: refTo<CheckReport>(),
  /** Its title and description. */
  description: TextRef,
  /** How many changed files were not laid over the base, and so not checked. */
  leftOut: z.number(),
});

/** All that the thread is shown, and all that is posted. */
export const PullRequestReview = z.object({
  summary: z.string(),
  /** `failed` are the tests of its file that failed. With none, the test is not evidence and is not posted. */
  findings: z.array(LineFinding.extend({ failed: z.array(z.string()) })),
  /** Findings that were dropped, because the line that they quote is not in the diff. */
  dropped: z.number(),
  leftOut: z.number(),
  report: refTo<CheckReport>(),
});
export type PullRequestReview = z.infer<typeof PullRequestReview>;

/**
 * A file that does not load or compile, or a suite that fails before its tests, shows nothing about
 * the code. Some runners report that as a failed test with the file's name.
 */
export function failuresShown(path: string, withTest: Run, without: Run): string[] {
  const file = path.split("/").at(-1) ?? path;
  const beside = [...(without.tests?.failed ?? []), ...(withTest.tests?.broke ?? [])];
  return (withTest.tests?.failed ?? []).filter((name) => !beside.includes(name) && !name.endsWith(file));
}
