import { bold, type Inline, italic, rich, type Span } from "../rich.js";
import { capitalised, counted } from "./grammar.js";

interface Tally {
  passed: number;
  skipped: number;
}

const tally = ({ passed, skipped }: Tally): string =>
  `${passed} passed${skipped > 0 ? `, ${skipped} skipped` : ""}`;

/** What code and reviewers observed, as the gate's and the result's cards show it. */
export const evidence = {
  tests: "Tests, run by Tiller",
  sensitive: "Scripts, CI files or existing tests changed",
  passed: tally,
  uncounted: "succeeded, uncounted: it reported no test counts",
  failingAlready: (run: Tally & { failed: number }): string =>
    `${tally(run)}, ${counted(run.failed, "test")} already failing before this change`,
  failingUnreported:
    "fails with and without this change. It gives no report of what failed, so Tiller cannot tell whether the change added to that.",
  failed: ({ earlier, names, ...run }: Tally & { earlier: number; names: string[] }): string =>
    `${tally(run)}${earlier > 0 ? `, ${earlier} already failing` : ""}, ${names.length} failed: ${names.join("; ")}`,
  finding: ({
    severity,
    problem,
    location,
  }: {
    severity: string;
    problem: Inline;
    location: string;
  }): Span[] =>
    rich`${bold(`${capitalised(severity)}: `)}${problem}${italic(location.trim() && ` (${location})`)}`,

  /** Markdown for test-report.md and for a pull request's description. */
  report: {
    title: "Test report",
    opening: "Tiller ran these itself, on exactly the code in the patch.",
    run: ({ number }: { number: number }): string => `Run ${number}`,
    counts: ({ passed, failed, skipped }: Tally & { failed: number }): string =>
      ` ${passed} passed, ${failed} failed, ${skipped} skipped.`,
    passed: "Passed.",
    failed: "Failed.",
    broken: ({ problem }: { problem: string }): string => `Failed. ${problem}`,
    uncounted: "Exited with 0. Uncounted: it reported no tests.",
    failingAlready: "Fails only as it does on the untouched base.",
    failingUnreported:
      "Fails on the untouched base too. It gives no report of what failed, so Tiller cannot tell whether the change added to that.",
    noRuns: "None.",
    authorship: "Written by Tiller's models, and accepted by a person in Slack.",
    tests: "Tests that Tiller ran",
    statuses: { met: "met", unmet: "unmet", unverified: "unverified", later: "later" },
    severity: ({ severity }: { severity: string }): string => severity,
    overruled: ({ what, subject }: { what: "step" | "gate" | "criteria"; subject: string }): string =>
      `A person overruled a verdict on the ${what}: ${subject}`,
  },
};
