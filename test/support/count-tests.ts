import { tally } from "../../src/workspace/checks/observer.js";
import { readTests } from "../../src/workspace/checks/tests.js";

export function countTests(output: string, junitFiles: string[]) {
  const files = junitFiles.map((text, at) => ({ path: `${at}.xml`, text }));
  return tally(readTests(output, files));
}
