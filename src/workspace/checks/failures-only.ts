import { stripVTControlCharacters } from "node:util";

/** Each matches a whole passage that only says that a test started or passed, in one runner's form. */
const passages = [
  // TAP, with the block of timings that may follow a test.
  /^ *ok \d+(?![^\n]*# (?:SKIP|TODO))[^\n]*\n(?: +---\n(?: {2}[^\n]*\n){0,20}? +\.\.\.\n)?/gim,
  /^ *(?:# Subtest: [^\n]*|(?:# )?duration_ms:? [^\n]*|type: '\w+'|TAP version \d+|1\.\.\d+|# \w+ 0)\n/gm,
  // Node's spec reporter, vitest, jest and mocha.
  /^ *(?:[✓✔√]|PASS) [^\n]*\n/gm,
  // unittest and pytest.
  /^[^\n]{1,500}(?: \.\.\. ok| PASSED(?: +\[ *\d+%\])?)\n/gm,
  // Go.
  /^ *(?:=== (?:RUN|PAUSE|CONT)|--- PASS:) [^\n]*\n/gm,
  // JUnit XML, where a case with nothing in it has passed.
  /<testcase\b[^<>]*(?:\/>|>\s*<\/testcase>)\s*/g,
];

/**
 * A test run's output without its passing tests, which can be nearly all of it. Whatever is not
 * recognised stays, so no failure and nothing that the code printed is lost.
 */
export function failuresOnly(output: string): string {
  const text = `${stripVTControlCharacters(output).replaceAll("\r\n", "\n")}\n`;
  return passages
    .reduce((rest, passage) => rest.replace(passage, ""), text)
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
