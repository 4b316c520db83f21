import { z } from "zod";
import { TreeRef } from "../step/tree.js";

/** A worker's account of why a test is gone, skipped or different. `test` may also name a suite, or be `*`. */
export const TestReason = z.object({ test: z.string(), reason: z.string() });
export type TestReason = z.infer<typeof TestReason>;

/** What plans and workers said of the tests, which runs are held against. */
export const Expectations = z.object({
  /** Tests that must pass, whatever they did on the base. */
  mustPass: z.array(z.string()),
  /** Tests that an approved plan said would change or go. */
  changing: z.array(z.string()),
  /** For each bug fix, the files as they were before it. Some test that passes now must fail on that code. */
  beforeFixes: z.array(TreeRef),
  reasons: z.array(TestReason),
});
export type Expectations = z.infer<typeof Expectations>;

export const noExpectations: Expectations = { mustPass: [], changing: [], beforeFixes: [], reasons: [] };

/** Of two reasons for one test, the later stands. */
export function mergeExpectations(all: Expectations[]): Expectations {
  const reasons = new Map(all.flatMap(({ reasons }) => reasons).map((given) => [given.test, given]));
  return {
    mustPass: [...new Set(all.flatMap(({ mustPass }) => mustPass))],
    changing: [...new Set(all.flatMap(({ changing }) => changing))],
    beforeFixes: [...new Set(all.flatMap(({ beforeFixes }) => beforeFixes))],
    reasons: [...reasons.values()],
  };
}
