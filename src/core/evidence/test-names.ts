import type { Names } from "./check.js";

const maxNames = 10;
const maxNameCharacters = 200;

export function namesOf(names: string[]): Names {
  return {
    count: names.length,
    first: names.slice(0, maxNames).map((name) => name.slice(0, maxNameCharacters)),
  };
}

/** A test's own title, without its file and suites. */
export function titleOf(name: string): string {
  return name.split(" > ").at(-1) ?? name;
}

/** Runners and people join a test's path in different ways: `a > b`, `a::b`, `pkg.Class.b()`, `a.py::b[1]`. */
function segments(name: string): string[] {
  return name
    .trim()
    .split(/ > | › |::/)
    .map((segment) => segment.replace(/^(\w+)(?:\[.*\]|\(.*\))$/, "$1"))
    .flatMap((segment) => (/\s/.test(segment) ? segment : segment.replace(/\.py$/, "").split(/[./]/)))
    .filter((segment) => segment !== "");
}

/** Whether a plan or a worker means this test, by its title, its path, or a suite or file that its runner names. */
export function isMeantBy(given: string, name: string): boolean {
  const wanted = segments(given);
  return wanted.length > 0 && `\n${segments(name).join("\n")}\n`.includes(`\n${wanted.join("\n")}\n`);
}
