import type { Survey } from "../core/intake/survey.js";
import type { CheckRuns } from "./check-runs.js";
import { suggestSettings } from "./checks/suggestions.js";
import { cutMiddle } from "./cut.js";
import type { FileSet } from "./file-set.js";
import { instructionsOf } from "./instructions.js";
import { layout } from "./layout.js";

const maxLayoutLines = 120;
const maxLayoutCharacters = 6000;
const maxFailureCharacters = 600;

/** Instructions come from the `configured` base, since anyone who can open a pull request can write its files. */
export async function survey(
  files: FileSet,
  configured: FileSet,
  checks: CheckRuns,
  signal: AbortSignal,
): Promise<Survey> {
  const checkCommands = files.base?.mirror.settings.checks ?? [];
  const failingAlready: string[] = [];
  const runs: NonNullable<Survey["trial"]>["runs"] = [];
  for (const command of checkCommands) {
    const { exitCode, tests, output } = await checks.onBase(files, command, signal);
    const failed = tests?.failed ?? [];
    const passes = exitCode === 0 && failed.length === 0;
    const failure = passes ? null : output.trimEnd().slice(-maxFailureCharacters);
    runs.push({ command, tests: tests && tests.passed + failed.length, failure });
    if (passes) continue;
    const status = exitCode === null ? "is stopped at a limit" : `exits with status ${exitCode}`;
    const line = `${command} ${status}${failed.length > 0 ? `; failing: ${failed.join(", ")}` : ""}`;
    failingAlready.push(cutMiddle(line, maxFailureCharacters).replace(/\s+/g, " "));
  }
  return {
    layout: cutMiddle(layout(files.paths(), "", maxLayoutLines), maxLayoutCharacters),
    instructions: await instructionsOf(configured),
    checkCommands,
    failingAlready,
    trial: { runs, suggested: await suggestSettings(files) },
  };
}
