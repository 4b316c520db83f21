import { posix } from "node:path";
import type { Survey } from "../core/intake/survey.js";
import type { CheckRuns } from "./check-runs.js";
import { suggestSettings } from "./checks/suggestions.js";
import { cutMiddle } from "./cut.js";
import type { FileSet } from "./file-set.js";
import { modes } from "./git/mirror.js";
import { layout } from "./layout.js";

const maxLayoutLines = 120;
const maxLayoutCharacters = 6000;
const maxInstructionCharacters = 12_000;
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
    instructions: cutMiddle(await instructions(configured), maxInstructionCharacters),
    checkCommands,
    failingAlready,
    trial: { runs, suggested: await suggestSettings(files) },
  };
}

/** Many repositories make AGENTS.md a link to another tool's file. */
async function instructions(files: FileSet): Promise<string> {
  const version = files.version("AGENTS.md");
  const path = version?.mode === modes.link ? (await files.content(version)).toString() : "AGENTS.md";
  return (await files.read(posix.normalize(path)))?.toString() ?? "";
}
