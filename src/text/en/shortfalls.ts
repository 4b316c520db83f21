interface Names {
  count: number;
  first: string[];
}
type Explained = Names & { reason: string };

const listed = ({ count, first }: Names): string =>
  first.join("; ") + (count > first.length ? `; and ${count - first.length} more` : "");
const tests = (count: number): string => (count === 1 ? "1 test" : `${count} tests`);
const because = (reason: string): string => (reason === "" ? "" : ` The worker's reason: ${reason}`);

/** What test runs did not show. */
export const shortfalls = {
  lost: (names: Explained): string =>
    `${tests(names.count)} ran before this change and did not run now: ${listed(names)}.${because(names.reason)}`,
  outdated: (names: Explained): string =>
    `${tests(names.count)}, as written before this change, did not pass on the new code: ${listed(names)}.${because(names.reason)}`,
  outdatedCommand: "It fails on the new code with the tests, scripts and settings from before this change.",
  notGreen: (names: Names): string =>
    `The plan names ${tests(names.count)} that must pass, and that did not pass or did not run: ${listed(names)}.`,
  notReproduced: (names: Explained): string =>
    `The new tests pass without the fix too, so they do not show the bug: ${listed(names)}.${because(names.reason)}`,
  noTestOfFix: "No test fails without the fix, so nothing shows that the bug is gone.",
  uncompared: (names: Names): string =>
    `Existing tests were changed, and no check ran them as they were before: ${listed(names)}.`,
  installAltered: (names: Names): string =>
    `The change alters what runs while dependencies are installed, or where one comes from: ${listed(names)}.`,
  failingAlready: (names: Names): string =>
    `${tests(names.count)} failed, with and without this change: ${listed(names)}.`,
  failingUncounted:
    "It fails with and without this change, and names no test, so it shows nothing about the change.",
};
