import { LRUCache } from "lru-cache";
import type { CheckReport, Run } from "../core/evidence/check.js";
import { checkFiles } from "./checks/files.js";
import type { Copies } from "./copies/copies.js";
import type { FileSet } from "./file-set.js";
import { isAutomation, isTest, parsePath } from "./paths.js";
import { cutMiddle } from "./cut.js";
import type { CheckRequest } from "./workspace.js";

const maxOutputCharacters = 8000;

type Observed = Pick<Run, "exitCode" | "tests" | "output">;

/** Runs checks and says what happened. Whether that is a pass is for the core to say. */
export class CheckRuns {
  readonly #copies: Copies;
  readonly #onBase = new LRUCache<string, Observed>({ max: 200 });

  constructor(copies: Copies) {
    this.#copies = copies;
  }

  async report(files: FileSet, request: CheckRequest, signal: AbortSignal): Promise<CheckReport> {
    const operators = request.operatorChecks ? (files.base?.mirror.settings.checks ?? []) : [];
    const commands = [
      ...request.checks.filter((check) => "command" in check),
      // The plan's run of the same command is judged more strictly, so it stands for both.
      ...operators
        .filter(
          (command) => !request.checks.some((check) => check.kind === "tests" && check.command === command),
        )
        .map((command) => ({ kind: "operator" as const, command })),
    ];
    // Documents are not delivered with the code, so they can neither break its tests nor make them pass.
    const code = files.only((entry) => entry.kind !== "document");
    const seen = new Map<string, Observed>();
    const runs: Run[] = [];
    for (const { kind, command } of commands) {
      const key = `${kind === "command"} ${command}`;
      const observed =
        seen.get(key) ?? (await this.#observe(kind === "command" ? files : code, command, signal));
      seen.set(key, observed);
      const before = files.base && (await this.onBase(files, command, signal));
      const onBase = before && { exitCode: before.exitCode, failed: before.tests?.failed ?? [] };
      runs.push({ command, kind, ...observed, onBase });
    }
    const read = async (given: string): Promise<Buffer | null> => {
      const parsed = parsePath(given);
      return "path" in parsed ? files.read(parsed.path) : null;
    };
    // A new workflow or test configuration has as much power as a changed one.
    const sensitive = code
      .entries()
      .map((entry) => entry.path)
      .filter((path) => files.base && (isAutomation(path) || (isTest(path) && files.base.files.has(path))));
    return {
      files: await checkFiles(request.outputs, request.checks, read),
      runs,
      sensitive,
      shortfalls: [],
    };
  }

  async onBase(files: FileSet, command: string, signal: AbortSignal): Promise<Observed> {
    const key = JSON.stringify([files.workspace.base, files.workspace.sandbox, command]);
    const observed =
      this.#onBase.get(key) ??
      (await this.#observe(
        files.only(() => false),
        command,
        signal,
      ));
    this.#onBase.set(key, observed);
    return observed;
  }

  async #observe(files: FileSet, command: string, signal: AbortSignal): Promise<Observed> {
    const { exitCode, output, reports } = await this.#copies.runFresh(files, { command }, signal);
    const { countTests } = await import("./checks/tests.js");
    return { exitCode, tests: countTests(output, reports), output: cutMiddle(output, maxOutputCharacters) };
  }
}
