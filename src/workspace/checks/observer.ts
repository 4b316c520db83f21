import { LRUCache } from "lru-cache";
import type { Run } from "../../core/evidence/check.js";
import { isFailure, shownName } from "../../core/evidence/compare.js";
import type { Copies, FreshRun } from "../copies/copies.js";
import { cutMiddle } from "../cut.js";
import type { FileSet } from "../file-set.js";
import { failuresOnly } from "./failures-only.js";
import type { Tests } from "./tests.js";

const maxOutputCharacters = 8000;
const maxRememberedTests = 1_000_000;

/** One run of a command. Its list of every test stays in memory, and is in no record. */
export interface Observed {
  exitCode: number | null;
  tests: Tests | null;
  output: string;
}

export function hasFailed({ exitCode, tests }: Observed): boolean {
  return exitCode !== 0 || (tests?.results.some(isFailure) ?? false);
}

/** What a record keeps of a run: numbers, and the names of failures only. */
export function tally(tests: Tests | null): Run["tests"] {
  if (!tests) return null;
  const count = (wanted: string): number => tests.results.filter(({ outcome }) => outcome === wanted).length;
  const failed = tests.results.filter(isFailure).map(shownName);
  const broke = tests.results.filter(({ outcome }) => outcome === "broke").map(shownName);
  return { passed: count("passed"), skipped: count("skipped"), failed, ...(broke.length > 0 && { broke }) };
}

/** Runs commands in fresh copies, and remembers what they did on a base. */
export class Observer {
  readonly #copies: Copies;
  readonly #onBase = new LRUCache<string, Observed>({
    max: 200,
    maxSize: maxRememberedTests,
    sizeCalculation: ({ tests }) => 1 + (tests?.results.length ?? 0),
  });

  constructor(copies: Copies) {
    this.#copies = copies;
  }

  /** `like` is the same command's run on the base, which says where its tests are to be found. */
  async run(files: FileSet, run: FreshRun, signal: AbortSignal, like?: Observed | null): Promise<Observed> {
    const { exitCode, output, reports } = await this.#copies.runFresh(
      files,
      { ...run, nameTests: true },
      signal,
    );
    const source = like?.tests?.results.length ? like.tests.source : undefined;
    const { readTests } = await import("./tests.js");
    const tests = readTests(output, reports, source);
    // Passing tests would crowd the failures out of an output that must be cut.
    const shown = tests && output.length > maxOutputCharacters ? failuresOnly(output) : output;
    return { exitCode, tests, output: cutMiddle(shown, maxOutputCharacters) };
  }

  /** A failure may be chance, so it is remembered only for the task that saw it. */
  async onBase(files: FileSet, run: FreshRun, signal: AbortSignal): Promise<Observed> {
    const { base, sandbox, taskId } = files.workspace;
    const forAll = JSON.stringify([base, sandbox, run.command, run.before]);
    const forTask = forAll + taskId;
    const known = this.#onBase.get(forAll) ?? this.#onBase.get(forTask);
    if (known) return known;
    const observed = await this.run(
      files.only(() => false),
      run,
      signal,
    );
    if (!hasFailed(observed)) this.#onBase.set(forAll, observed);
    else if (taskId !== undefined) this.#onBase.set(forTask, observed);
    return observed;
  }
}
