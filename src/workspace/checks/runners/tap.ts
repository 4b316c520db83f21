import { Parser } from "tap-parser";
import type { Result } from "tap-parser";
import { namesFile, result, type Results } from "./results.js";

/** A run for each TAP stream in the output, since one command may run several. */
export function tapRuns(output: string): Results[] {
  return output
    .split(/^(?=TAP version \d+$)/m)
    .filter(isTap)
    .map((stream) => {
      const parser = new Parser();
      const results = follow(parser);
      parser.end(`${withoutDetails(stream)}\n`);
      return results();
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

/** Listens to one level of a stream. The function returned gives its tests once the stream has ended. */
function follow(parser: Parser): () => Results {
  const points: Results[] = [];
  let subtests: (() => Results) | null = null;
  parser.on("child", (child: Parser) => {
    subtests = follow(child);
  });
  parser.on("assert", (point: Result) => {
    points.push(pointResults(point, subtests?.() ?? []));
    subtests = null;
  });
  return () => [...points.flat(), ...(subtests?.() ?? []), ...ending(parser, points.length)];
}

function pointResults(point: Result, subtests: Results): Results {
  const name = point.name.trim();
  const inner = subtests.map((test) => result(test.outcome, name, test.name));
  if (point.skip || point.todo)
    return inner.length > 0 ? inner.map((test) => result("skipped", test.name)) : [result("skipped", name)];
  const isTest = inner.length === 0 && point.diag?.type !== "suite" && !namesFile(name);
  if (isTest) return [point.ok ? result("passed", name) : result("failed", name || `test ${point.id}`)];
  const explained = inner.some(({ outcome }) => outcome === "failed" || outcome === "broke");
  return point.ok || explained ? inner : [...inner, result("broke", name)];
}

function ending(parser: Parser, points: number): Results {
  if (parser.bailedOut)
    return [result("broke", `Bail out! ${parser.bailedOut === true ? "" : parser.bailedOut}`.trim())];
  if (parser.planStart === -1 || parser.syntheticPlan)
    return [result("broke", "The run ended before its plan line")];
  const planned = parser.planEnd - parser.planStart + 1;
  return planned === points ? [] : [result("broke", `${planned} tests were planned but ${points} ran`)];
}
