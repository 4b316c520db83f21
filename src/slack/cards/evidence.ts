import type { CheckReport, Run } from "../../core/evidence/check.js";
import { runVerdict } from "../../core/evidence/verdict.js";
import type { Problem } from "../../core/step/review.js";
import { say } from "../../text/sentence.js";
import type { Part } from "./layout.js";
import { bold, bullet, code, headed, italic, type Line, line } from "./lines.js";
import { phrase } from "./markdown.js";
import { capitalised, counted } from "./text.js";

function runLine(run: Run): Line {
  const verdict = runVerdict(run);
  const { passed = 0, skipped = 0, failed = [] } = run.tests ?? {};
  const tally = `${passed} passed${skipped > 0 ? `, ${skipped} skipped` : ""}`;
  const shown = (mark: string, text: string): Line => line(`${mark} `, code(run.command), ` · ${text}`);
  switch (verdict.kind) {
    case "passed":
      return shown("✓", tally);
    case "uncounted":
      return shown("✓", "succeeded, uncounted: it reported no test counts");
    case "failingAlready":
      return shown(
        "!",
        failed.length > 0
          ? `${tally}, ${counted(failed.length, "test")} already failing before this change`
          : "fails with and without this change. It gives no report of what failed, so Tiller cannot tell whether the change added to that.",
      );
    case "testsFailed": {
      const earlier = failed.length - verdict.names.length;
      const already = earlier > 0 ? `, ${earlier} already failing` : "";
      return shown("✕", `${tally}${already}, ${verdict.names.length} failed: ${verdict.names.join("; ")}`);
    }
    case "broken":
      return shown("✕", say(verdict.problem));
  }
}

/** Test results, and the scripts, CI files and existing tests that the work changed. */
export function reportParts(runs: CheckReport["runs"], sensitive: string[]): Part[] {
  return [
    headed("Tests, run by Tiller", runs.map(runLine)),
    headed(
      "Scripts, CI files or existing tests changed",
      [...new Set(sensitive)].map((path) => bullet(code(path))),
    ),
  ];
}

export function findingLine({ severity, location, problem }: Problem): Line {
  return bullet(
    bold(`${capitalised(severity)}: `),
    phrase(say(problem)),
    italic(location.trim() && ` (${location})`),
  );
}
