import { XMLParser } from "fast-xml-parser";
import { namesFile, noTests, oneFailed, onePassed, oneSkipped, sum } from "./tally.js";
import type { Tally } from "./tally.js";

interface Element {
  "@_name"?: string;
  "@_classname"?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: unknown[];
  error?: unknown[];
  skipped?: unknown[];
}

const parser = new XMLParser({
  ignoreAttributes: false,
  isArray: (_name, _path, _isLeaf, isAttribute) => !isAttribute,
  stopNodes: ["*.failure", "*.error", "*.system-out", "*.system-err"],
});

/** The JUnit reports in a text that may hold other things around them. One that is cut short runs to the end. */
export function findReports(text: string): string[] {
  return text.match(/<(testsuites?)(?=[\s>])(?:[^<>]*\/>|[\s\S]*?(?:<\/\1>|$))/g) ?? [];
}

export function junitTally(report: string): Tally {
  const unreadable = oneFailed("The JUnit report is cut short or malformed");
  if (!/(?:<\/testsuites?>|^<[^<]*\/>)$/.test(report)) return unreadable;
  try {
    return countSuite(parser.parse(report), []);
  } catch {
    return unreadable;
  }
}

function countSuite(suite: Element, path: string[]): Tally {
  return sum([
    ...(suite.testsuites ?? []).map((root) => countSuite(root, path)),
    ...(suite.testsuite ?? []).map((child) => countSuite(child, [...path, child["@_name"] ?? ""])),
    ...(suite.testcase ?? []).map((test) => countCase(test, path)),
  ]);
}

function countCase(test: Element, path: string[]): Tally {
  const name = test["@_name"] ?? "unnamed test";
  // Node gives every test the class "test".
  const group = test["@_classname"] ?? "test";
  if (test.skipped) return oneSkipped;
  if (test.failure ?? test.error) return oneFailed(...(group === "test" ? path : [group]), name);
  return namesFile(name) ? noTests : onePassed;
}
