import { bold, code, type Inline, italic, rich, type Span } from "../rich.js";
import { capitalised } from "./grammar.js";

/** The card that reviews a stage. */
export const gate = {
  title: ({ stage, red }: { stage: string; red: boolean }): string =>
    `${capitalised(stage)} review: the gate is ${red ? "red" : "green"}`,
  ask: "please decide how to go on. The task waits at this gate.",
  whyRed: "Why it is red",
  risks: "Risks",
  otherRisks: "Other risks",
  caught: ({ serious, minor, bugs }: { serious: number; minor: number; bugs: number }): Span[] => {
    const counts = Object.entries({ serious, minor, "by tests": bugs })
      .filter(([, count]) => count > 0)
      .map(([kind, count]) => `${count} ${kind}`);
    return rich`${bold("Issues caught: ")}${new Intl.ListFormat("en-GB").format(counts) || "none"}`;
  },
  issue: ({ problem, step, fixed }: { problem: Inline; step: string; fixed: boolean }): Span[] =>
    rich`${problem}${italic(` (${step}: ${fixed ? "fixed" : "may remain"})`)}`,
  bug: ({ test }: { test: string }): Span[] => rich`The test ${code(test)} failed, which showed a bug`,
  cost: ({ cost }: { cost: string }): Span[] => rich`${bold("Cost of this stage: ")}${cost}`,
  redNote: "“Have it fixed” asks for a new plan. “Overrule” goes on as it is, and the result will say so.",
  greenNote: "Nothing is needed here. You can send this back until you approve what comes next.",
};
