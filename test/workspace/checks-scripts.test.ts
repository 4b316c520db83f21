import { expect, test } from "vitest";
import { partsOf, programWords } from "../../src/workspace/checks/scripts.js";

const scripts = new Map(
  Object.entries({
    pretest: "npm run lint",
    lint: "eslint .",
    test: "tsc && mocha",
    loop: "a && npm run loop",
    web: "cd web && a && b",
  }),
);

test.each([
  ["lint && tests", ["lint", "tests"]],
  ["npm test", ["npm run lint", "tsc", "mocha"]],
  ["cd api && npm test && build", ["npm test", "build"]],
  ["npm run web && c", ["npm run web", "c"]],
  [`echo "a && b" && (c && d)`, [`echo "a && b"`, "(c && d)"]],
  ["npm test -- --grep x", []],
  ["npm run lint", []],
  ["a && b || c", []],
  ["if a && b; then c; fi", []],
])("the links of %s are %j", (command, labels) => {
  expect(partsOf(command, scripts).map(({ label }) => label)).toEqual(labels);
});

test("a script that calls itself is opened up only so far", () => {
  expect(partsOf("npm run loop", scripts).at(-1)?.label).toBe("npm run loop");
});

test("a link keeps the folder that an earlier one went to, and follows those that may build for it", () => {
  const [, second] = partsOf("cd api && build && tests", scripts);
  expect(second).toMatchObject({
    command: expect.stringMatching(/cd api && tests$/),
    before: expect.stringMatching(/cd api\nbuild$/),
  });
});

test.each([
  "node go.js",
  "./go.js",
  "CI=1 ./go.js --all",
  "tsc && node --no-warnings go.js",
  "node -r dotenv/config go.js",
  "node --import tsx go.js",
  "mocha --require go.js",
  "check:\n\t@.venv/bin/python go.js",
])("%j starts go.js as a program", (command) => {
  expect(programWords(command).map((word) => word.replace("./", ""))).toContain("go.js");
});

test("a file that a linter or a compiler is given is not a program", () => {
  expect(programWords("eslint src/a.js && tsc src/a.js")).not.toContain("src/a.js");
});
