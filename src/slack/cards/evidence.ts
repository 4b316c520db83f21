import type { CheckReport, Run } from "../../core/evidence/check.js";
import { labelOf, runVerdict } from "../../core/evidence/verdict.js";
import type { Problem } from "../../core/step/review.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import type { Part } from "./layout.js";
import { bullet, code, headed, type Line, line } from "./lines.js";
import { phrase } from "./markdown.js";

function runLine(run: Run, t: Catalog): Line {
  const verdict = runVerdict(run);
  const { passed = 0, skipped = 0, failed = [] } = run.tests ?? {};
  const shown = (mark: string, text: string): Line => line(`${mark} `, code(labelOf(run)), ` · ${text}`);
  switch (verdict.kind) {
    case "passed":
      return shown("✓", t.evidence.passed({ passed, skipped }));
    case "uncounted":
      return shown("✓", t.evidence.uncounted);
    case "failingAlready":
      return shown(
        "!",
        failed.length > 0
          ? t.evidence.failingAlready({ passed, skipped, failed: failed.length })
          : t.evidence.failingUnreported,
      );
    case "testsFailed": {
      const earlier = failed.length - verdict.names.length;
      return shown("✕", t.evidence.failed({ passed, skipped, earlier, names: verdict.names }));
    }
    case "broken":
      return shown("✕", say(verdict.problem, t));
  }
}

/** Test results, and the scripts, CI files and existing tests that the work changed. */
export function reportParts(runs: CheckReport["runs"], sensitive: string[], t: Catalog): Part[] {
  return [
    headed(
      t.evidence.tests,
      runs.map((run) => runLine(run, t)),
    ),
    headed(
      t.evidence.sensitive,
      [...new Set(sensitive)].map((path) => bullet(code(path))),
    ),
  ];
}

export function findingLine({ severity, location, problem }: Problem, t: Catalog): Line {
  return bullet(t.evidence.finding({ severity, problem: phrase(say(problem, t)), location }));
}
