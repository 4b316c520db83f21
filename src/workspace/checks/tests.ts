import { stripVTControlCharacters } from "node:util";
import { isFailure } from "../../core/evidence/compare.js";
import { cargoRuns } from "./runners/cargo.js";
import { goRuns } from "./runners/go.js";
import { jestRuns, jsonResults } from "./runners/jest.js";
import { findReports, junitResults } from "./runners/junit.js";
import { mochaRuns } from "./runners/mocha.js";
import { nodeSpecRuns } from "./runners/node-spec.js";
import { byPackage } from "./runners/packages.js";
import { pytestRuns } from "./runners/pytest.js";
import type { Results } from "./runners/results.js";
import { tapRuns } from "./runners/tap.js";
import { unittestRuns } from "./runners/unittest.js";
import { vitestRuns } from "./runners/vitest.js";
import { type ReportFile, reportFolder } from "./reporters.js";

export interface Tests {
  /** `runner` is a runner's output, or the report that Tiller asked it for. `junit` is any other JUnit file. */
  source: "runner" | "junit";
  results: Results;
}

const printers = [tapRuns, nodeSpecRuns, mochaRuns, unittestRuns, goRuns, cargoRuns];
const askable = [
  { runner: "vitest", printed: vitestRuns, report: jsonResults },
  { runner: "jest", printed: jestRuns, report: jsonResults },
  { runner: "pytest", printed: pytestRuns, report: (xml: string) => findReports(xml).flatMap(junitResults) },
];

/**
 * The tests of one command, or null when it reported none. `source` is where the base's were found:
 * a report that appears somewhere else cannot stand in for them.
 */
export function readTests(output: string, files: ReportFile[], source?: Tests["source"]): Tests | null {
  const text = byPackage(stripVTControlCharacters(output).replaceAll("\r\n", "\n"));
  const streams = printers.flatMap((runs) => runs(text));
  const asked = askable.flatMap(({ runner, printed, report }) => {
    const runs = printed(text);
    // With another reporter's output read already, the same tests would count twice.
    if (runs.length === 0 && streams.length > 0) return [];
    const reports = files.filter(({ path }) => path.startsWith(`${reportFolder}/${runner}`));
    return reports.length >= runs.length ? reports.map((file) => report(file.text)) : runs;
  });
  const runs = [...streams, ...asked];
  // XML that a test merely prints is no report.
  const printed = runs.length > 0 ? runs : findReports(text).map(junitResults);
  const written = files
    .filter(({ path }) => path.endsWith(".xml"))
    .flatMap((file) => findReports(file.text).map(junitResults));
  if (printed.length === 0 && written.length === 0) return null;

  // A runner may report the same tests both ways, so one source is counted: the worse, then the fuller.
  const [runner, junit] = [printed.flat(), written.flat()];
  const named = (results: Results): number => results.filter(({ name }) => name !== "").length;
  const lead =
    junit.filter(isFailure).length - runner.filter(isFailure).length ||
    (source ? (source === "junit" ? 1 : -1) : junit.length - runner.length || named(junit) - named(runner));
  return lead > 0 ? { source: "junit", results: junit } : { source: "runner", results: runner };
}
