import { XMLParser } from "fast-xml-parser";
import { namesFile, result, type Results } from "./results.js";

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

export function junitResults(report: string): Results {
  const unreadable = [result("broke", "The JUnit report is cut short or malformed")];
  if (!/(?:<\/testsuites?>|^<[^<]*\/>)$/.test(report)) return unreadable;
  try {
    return suiteResults(parser.parse(report), []);
  } catch {
    return unreadable;
  }
}

function suiteResults(suite: Element, path: string[]): Results {
  return [
    ...(suite.testsuites ?? []).flatMap((root) => suiteResults(root, path)),
    ...(suite.testsuite ?? []).flatMap((child) => suiteResults(child, [...path, child["@_name"] ?? ""])),
    ...(suite.testcase ?? []).flatMap((test) => caseResults(test, path)),
  ];
}

function caseResults(test: Element, suites: string[]): Results {
  const name = test["@_name"] ?? "unnamed test";
  // Node gives every test the class "test".
  const group = test["@_classname"] ?? "test";
  const path = [...(group === "test" ? suites : [group]), name];
  // Pytest gives a module that does not load no class, and a Java class that does not start is a case of its own.
  const isTest =
    !namesFile(name) && group !== "" && !["", group, "initializationError", "classMethod"].includes(name);
  if (test.skipped) return [result("skipped", ...path)];
  if (test.failure ?? test.error) return [result(isTest ? "failed" : "broke", ...path)];
  return namesFile(name) ? [] : [result("passed", ...path)];
}
