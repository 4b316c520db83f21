import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** For `describe.skipIf`. It says what to install, and in CI a missing program is a failure. */
export function lacks(what: string, present: unknown, install: string): boolean {
  if (present) return false;
  const advice = `This suite needs ${what}. Install it with: ${install}`;
  if (process.env.CI === "true") throw new Error(advice);
  console.warn(`Skipped. ${advice}`);
  return true;
}
