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
};
