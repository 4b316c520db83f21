import { stripVTControlCharacters } from "node:util";
import type { Run } from "../../core/evidence/check.js";
import { goTallies } from "./go.js";
import { jestTallies } from "./jest.js";
import { findReports, junitTally } from "./junit.js";
import { sum } from "./tally.js";
import { tapTallies } from "./tap.js";
import { unittestTallies } from "./unittest.js";

/**
 * Counts the tests of one command from its output and the contents of the JUnit files that it wrote.
 * Null when neither holds a report.
 */
export function countTests(output: string, junitXmlFiles: string[]): Run["tests"] {
  const text = stripVTControlCharacters(output);
  const streams = [tapTallies, unittestTallies, jestTallies, goTallies].flatMap((tallies) => tallies(text));
  // XML that a test merely prints is no report.
  const printed = streams.length > 0 ? streams : findReports(text).map(junitTally);
  const written = junitXmlFiles.flatMap(findReports).map(junitTally);
  if (printed.length === 0 && written.length === 0) return null;
  // A runner may report the same tests both ways, so one source is counted: the worse, then the fuller.
  const [fromOutput, fromFiles] = [sum(printed), sum(written)];
  const lead =
    fromFiles.failed.length - fromOutput.failed.length ||
    fromFiles.passed - fromOutput.passed ||
    fromFiles.skipped - fromOutput.skipped;
  return lead > 0 ? fromFiles : fromOutput;
}
