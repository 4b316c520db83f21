import { Parser } from "tap-parser";
import type { Result } from "tap-parser";
import { namesFile, noTests, oneFailed, onePassed, sum } from "./tally.js";
import type { Tally } from "./tally.js";

/** A tally for each TAP stream in the output, since one command may run several. */
export function tapTallies(output: string): Tally[] {
  return output
    .replaceAll("\r\n", "\n")
    .split(/^(?=TAP version \d+$)/m)
    .filter(isTap)
    .map((stream) => {
      const parser = new Parser();
      const tally = follow(parser);
      parser.end(`${withoutDetails(stream)}\n`);
      return tally();
    });
}

/** A stray "ok" is not TAP: `go test` and unittest print such lines too. */
function isTap(text: string): boolean {
  return (
    /^TAP version \d+$/m.test(text) || (/^1\.\.\d+/m.test(text) && /^(?:(?:not )?ok\b|Bail out!)/m.test(text))
  );
}

/**
 * Empties the YAML block under each test, but for the mark of a suite. Vitest puts raw error messages
 * there, and one of several lines would be read as TAP.
 */
function withoutDetails(stream: string): string {
  let closing: string | null = null;
  const kept = stream.split("\n").filter((line, index, lines) => {
    if (line === closing) closing = null;
    if (closing !== null) return /^ +type: '?suite'?$/.test(line);
    if (/^ +---$/.test(line) && /^ *(?:not )?ok\b/.test(lines[index - 1] ?? ""))
      closing = line.replace("---", "...");
    return true;
  });
  return kept.join("\n");
}

/** Listens to one level of a stream. The function returned gives its tally once the stream has ended. */
function follow(parser: Parser): () => Tally {
  const tallies: Tally[] = [];
  let subtests: (() => Tally) | null = null;
  let points = 0;
  parser.on("child", (child: Parser) => {
    subtests = follow(child);
  });
  parser.on("assert", (point: Result) => {
    points += 1;
    tallies.push(countPoint(point, subtests?.() ?? noTests));
    subtests = null;
  });
  return () => sum([...tallies, subtests?.() ?? noTests, ending(parser, points)]);
}

function countPoint(point: Result, subtests: Tally): Tally {
  const name = point.name.trim() || `test ${point.id}`;
  const leaves = subtests.passed + subtests.skipped + subtests.failed.length;
  if (point.skip || point.todo) return { ...noTests, skipped: Math.max(leaves, 1) };
  if (subtests.failed.length > 0)
    return { ...subtests, failed: subtests.failed.map((leaf) => `${name} > ${leaf}`) };
  if (!point.ok) return sum([subtests, oneFailed(name)]);
  if (leaves > 0 || point.diag?.type === "suite" || namesFile(name)) return subtests;
  return onePassed;
}

function ending(parser: Parser, points: number): Tally {
  if (parser.bailedOut)
    return oneFailed(`Bail out! ${parser.bailedOut === true ? "" : parser.bailedOut}`.trim());
  if (parser.planStart === -1 || parser.syntheticPlan) return oneFailed("The run ended before its plan line");
  const planned = parser.planEnd - parser.planStart + 1;
  return planned === points ? noTests : oneFailed(`${planned} tests were planned but ${points} ran`);
}
