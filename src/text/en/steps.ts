import { code, type Inline, italic, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

interface Bounded {
  path: string;
  min: number;
  max: number | null;
}
interface Rounds {
  rounds: number;
}

function bounds({ min, max }: Bounded): string {
  if (max === null) return `at least ${min}`;
  return min === 0 ? `at most ${max}` : `${min} to ${max}`;
}

/** A step as a plan describes it, and as a checklist follows it. */
export const steps = {
  heading: "Steps",
  named: ({ title }: { title: Inline }): Span[] => rich`Step: ${title}`,
  /** A team's own roles keep their names in any language. */
  role: ({ role }: { role: string }): string => role,
  byTitle: ({ title }: { title: string }): string => `“${title}”`,
  byNumber: ({ number }: { number: number }): string => `step ${number}`,
  after: ({ steps }: { steps: string[] }): string => `after ${steps.join(", ")}`,
  writes: ({ paths }: { paths: string[] }): string => `writes ${paths.join(", ")}`,
  twoReviewers: "two reviewers",
  risky: "risky, so it waits for its own approval",

  check: ({ check }: { check: Inline }): Span[] => rich`${italic("Check: ")}${check}`,
  checks: {
    format: ({ path, format }: { path: string; format: string }): Span[] =>
      rich`${code(path)} is valid ${format === "markdown" ? "Markdown" : format.toUpperCase()}`,
    sections: ({ path, headings }: { path: string; headings: string[] }): Span[] =>
      rich`${code(path)} has the sections ${headings.join(", ")}`,
    fields: ({ path, fields }: { path: string; fields: string[] }): Span[] =>
      rich`${code(path)} has the fields ${fields.join(", ")}`,
    syntax: ({ path }: { path: string }): Span[] => rich`${code(path)} has valid syntax`,
    length: (check: Bounded & { unit: string }): Span[] =>
      rich`${code(check.path)} has ${bounds(check)} ${check.unit}`,
    occurrences: (check: Bounded & { text: string }): Span[] =>
      rich`${code(check.path)} has “${check.text}” ${bounds(check)} times`,
    command: ({ command }: { command: string }): Span[] => rich`${code(command)} succeeds`,
    tests: ({ command }: { command: string }): Span[] => rich`${code(command)} passes its tests`,
  },
  mustPass: ({ names }: { names: string[] }): Span[] =>
    rich`${italic("Tests that must pass: ")}${names.join("; ")}`,
  changing: ({ names }: { names: string[] }): Span[] =>
    rich`${italic("Existing tests that will change or go: ")}${names.join("; ")}`,
  fixesBug: (): Span[] => rich`${italic("Check: ")}a test fails without the fix, and passes with it`,

  // A checklist gives each step a few of these facts
  facts: ({ facts }: { facts: string[] }): string => facts.join(", "),
  working: "working",
  inReview: "in review",
  round: ({ round }: { round: number }): string => `round ${round}`,
  best: ({ score }: { score: number }): string => `best ${score}`,
  score: ({ score }: { score: number }): string => `score ${score}`,
  hasQuestion: "has a question",
  stuck: ({ rounds }: Rounds): string => `stuck after ${counted(rounds, "round")}`,
  setAside: ({ rounds }: Rounds): string => `set aside after ${counted(rounds, "round")}`,
  skipped: "skipped",
  passed: {
    reviewed: ({ rounds }: Rounds): string => `passed in ${counted(rounds, "round")}`,
    reused: (_rounds: Rounds): string => "reused",
    overruled: ({ rounds }: Rounds): string => `overruled after ${counted(rounds, "round")}`,
  },
  stopped: "stopped",
  paused: "paused",
  awaitsRetry: "waiting for a retry",
};
