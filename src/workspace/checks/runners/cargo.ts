import { countOf, filledTo, result, type Results, runsIn } from "./results.js";

const summary = /^test result: \w+\. (.*)/gm;
const target = /^ +(?:Running (?:unittests )?(\S+) \(|Doc-tests )/gm;
/** A documentation test is named with its line, which any edit above it changes. */
const testLine =
  /^test (.*?)(?: \(line \d+\))?(?: - (?:should panic|compile(?: fail)?))? \.\.\. (ok|FAILED|ignored)\b/gm;
const outcomes = { ok: "passed", FAILED: "failed", ignored: "skipped" } as const;

/** A run for each program that `cargo test` builds. */
export function cargoRuns(output: string): Results[] {
  return runsIn(output, summary).map(({ body, end: [, counts = ""] }) => {
    const file = [...body.matchAll(target)].at(-1)?.[1] ?? "";
    const named = [...body.matchAll(testLine)].map(([, name = "", word]) =>
      result(outcomes[word as keyof typeof outcomes], file, ...name.split("::")),
    );
    return filledTo(named, {
      passed: countOf(counts, "passed"),
      failed: countOf(counts, "failed"),
      skipped: countOf(counts, "ignored"),
    });
  });
}
