import { isDeepStrictEqual } from "node:util";
import { sentence } from "../text/sentence.js";
import type { CheckReport, Run } from "../core/evidence/check.js";
import { noExpectations } from "../core/evidence/expectations.js";
import { runVerdict } from "../core/evidence/verdict.js";
import { type Pair, shortfallsOf } from "./checks/comparisons.js";
import { checkFiles } from "./checks/files.js";
import { hasFailed, type Observed, Observer, tally } from "./checks/observer.js";
import { harnessOf } from "./checks/originals.js";
import { partsOf, scriptsOf } from "./checks/scripts.js";
import { checkDocuments } from "./checks/written-documents.js";
import type { Copies, FreshRun } from "./copies/copies.js";
import type { FileSet } from "./file-set.js";
import { isAutomation, isTest, parsePath } from "./paths.js";
import type { CheckRequest } from "./workspace.js";

type Command = Pick<Run, "kind" | "command">;
type Checked = Pair & { record: Run };

const installedProblem = sentence("workspace.amongInstalled");

/** Runs checks and says what happened. Whether that is a pass is for the core to say. */
export class CheckRuns {
  readonly #copies: Copies;
  readonly #observer: Observer;

  constructor(copies: Copies) {
    this.#copies = copies;
    this.#observer = new Observer(copies);
  }

  async report(files: FileSet, request: CheckRequest, signal: AbortSignal): Promise<CheckReport> {
    // Documents are not delivered with the code, so they can neither break its tests nor make them pass.
    const code = files.only((entry) => entry.kind !== "document");
    const commands = commandsOf(files, request);
    const checked: Checked[] = [];
    for (const command of commands) {
      checked.push(...(await this.#check(command.kind === "command" ? files : code, command, signal)));
    }

    const ofCode = checked.filter(({ record }) => record.kind !== "command");
    const sound = ofCode.filter(({ record }) => !["broken", "testsFailed"].includes(runVerdict(record).kind));
    const { expectations = noExpectations } = request;
    const comparing = { observer: this.#observer, code, expectations, signal };
    const checksCode = request.operatorChecks || ofCode.length > 0;

    const read = async (given: string): Promise<Buffer | null> => {
      const parsed = parsePath(given);
      return "path" in parsed ? files.read(parsed.path) : null;
    };
    const installed = checksCode ? await this.#copies.installedAmong(code, signal) : [];
    const documents =
      request.documents && (await checkDocuments(this.#copies, files, request.documents, signal));
    return {
      ...(documents?.figures && { figures: documents.figures }),
      files: [
        ...(await checkFiles(request.outputs, request.checks, read, signal)),
        ...(documents?.files ?? []),
        ...installed.map((path) => ({ check: "is not installed", path, problem: installedProblem })),
      ],
      runs: checked.map(({ record }) => record),
      sensitive: await sensitivePaths(code, commands),
      shortfalls: checksCode ? await shortfallsOf(comparing, ofCode, sound) : [],
    };
  }

  async onBase(
    files: FileSet,
    command: string,
    signal: AbortSignal,
  ): Promise<Pick<Run, "exitCode" | "tests" | "output">> {
    const observed = await this.#observer.onBase(files, { command }, signal);
    return { ...observed, tests: tally(observed.tests) };
  }

  /** A chain that fails on the base hides its later links, so each of them is then run and judged alone. */
  async #check(files: FileSet, check: Command, signal: AbortSignal): Promise<Checked[]> {
    const { command } = check;
    const whole = await this.#pair(files, command, { command }, signal);
    const isNew = isMeantToFailOnBase(files, check, whole.onBase);
    const asOne = { ...whole, record: recordOf(check, isNew ? { ...whole, onBase: null } : whole) };
    if (isNew || !whole.onBase || !hasFailed(whole.onBase)) return [asOne];

    const links = partsOf(command, await scriptsOf(files.only(() => false)));
    const parts: Checked[] = [];
    for (const { label, ...run } of links) {
      const pair = await this.#pair(files, label, run, signal);
      // Of a plan's test command, only the links that count tests are held to counting them.
      const kind = check.kind === "tests" && !pair.now.tests ? "operator" : check.kind;
      parts.push({ ...pair, record: { ...recordOf({ kind, command }, pair), part: label } });
    }
    const partsTellAll =
      parts.some(({ now }) => hasFailed(now)) &&
      parts.some(({ record }) => record.kind === check.kind) &&
      isDeepStrictEqual(links, partsOf(command, await scriptsOf(files)));
    return partsTellAll ? parts : [asOne, ...parts];
  }

  async #pair(files: FileSet, label: string, run: FreshRun, signal: AbortSignal): Promise<Pair> {
    const onBase = files.base && (await this.#observer.onBase(files, run, signal));
    return { label, run, onBase, now: await this.#observer.run(files, run, signal, onBase) };
  }
}

function commandsOf(files: FileSet, { checks, operatorChecks }: CheckRequest): Command[] {
  const given = checks.filter((check) => "command" in check);
  const planned = [...new Map(given.map((check) => [`${check.kind} ${check.command}`, check])).values()];
  const operators = operatorChecks ? (files.base?.mirror.settings.checks ?? []) : [];
  return [
    ...planned,
    // If the plan runs the same command, only that run is kept, as it is judged more strictly.
    ...operators
      .filter((command) => !planned.some((check) => check.kind === "tests" && check.command === command))
      .map((command) => ({ kind: "operator" as const, command })),
  ];
}

/** A plan's command about a file that the change writes had to fail before it, so that failure excuses nothing. */
function isMeantToFailOnBase(files: FileSet, { kind, command }: Command, onBase: Observed | null): boolean {
  if (!onBase || !hasFailed(onBase) || files.base?.mirror.settings.checks.includes(command)) return false;
  const ranTests = onBase.tests?.results.some(({ outcome }) => outcome !== "broke");
  return kind !== "operator" && !ranTests && files.entries().some(({ path }) => command.includes(path));
}

function recordOf({ kind, command }: Command, { now, onBase }: Pair): Run {
  const { passed = 0, failed = [] } = tally(onBase?.tests ?? null) ?? {};
  const before = onBase && { exitCode: onBase.exitCode, passed, failed };
  return { command, kind, ...now, tests: tally(now.tests), onBase: before };
}

/** A new workflow or test configuration has as much power as a changed one. */
async function sensitivePaths(code: FileSet, commands: Command[]): Promise<string[]> {
  const { base } = code;
  if (!base) return [];
  const roleOf = await harnessOf(code, commands.map(({ command }) => command).join("\n"));
  return code
    .entries()
    .map((entry) => entry.path)
    .filter(
      (path) => isAutomation(path) || (isTest(path) ? base.files.has(path) : roleOf(path) === "runner"),
    );
}
