import { runVerdict } from "../core/evidence/verdict.js";
import { sure } from "../core/kernel/decision.js";
import { SetupError } from "../core/setup-error.js";
import { isMarkdown } from "../core/step/file-kinds.js";
import type { Tree } from "../core/step/tree.js";
import type { Task } from "../core/task.js";
import { outputsOf } from "../documents/write/outputs.js";
import { Blobs } from "../store/blobs.js";
import type { Store } from "../store/store.js";
import { say } from "../text/sentence.js";
import { readTree } from "../workspace/tree.js";
import type { Workspaces } from "../workspace/workspace.js";
import type { Files, SuiteTask } from "./suite.js";

const checksFile = "hidden-checks.test.mjs";

interface Grader {
  workspaces: Workspaces;
  store: Store;
  signal: AbortSignal;
}

/** The files that a task ended with, its repository's included. */
export async function filesOf(task: Task, blobs: Blobs, { repository }: SuiteTask): Promise<Files> {
  const files = new Map(repository);
  for (const { path, blob } of await readTree(blobs, task.set.tree)) {
    if (blob === null) files.delete(path);
    else files.set(path, await blobs.readBytes(blob));
  }
  // A document is graded as people get it, with its tables written out and no marks around its figures.
  const read = async (path: string): Promise<Buffer | null> => files.get(path) ?? null;
  for (const { path, bytes } of await outputsOf([...files.keys()].filter(isMarkdown), [], read))
    files.set(path, bytes);
  return files;
}

/** Runs the hidden checks on these files, and names what fails. The tree that holds them is never stored. */
export async function grade(
  { workspaces, store, signal }: Grader,
  { outputs, checks }: SuiteTask,
  files: Files,
): Promise<string[]> {
  const blobs = new Blobs(store, "grading");
  const tree: Tree = [...new Map([...files, [checksFile, checks]])].map(([path, bytes]) => ({
    path,
    blob: blobs.addBytes(bytes),
    kind: "code",
    executable: false,
  }));
  const report = await workspaces.runChecks(
    { taskId: "grading", blobs, base: null, sandbox: "embedded", threadFiles: {} },
    {
      tree: blobs.add(tree),
      outputs,
      checks: [{ kind: "tests", command: `node --test ${checksFile}` }],
      operatorChecks: false,
    },
    signal,
  );
  // Ctrl-C also reaches the sandbox's process, and its death is no verdict on the files.
  signal.throwIfAborted();
  const missing = report.files.filter(({ problem }) => problem !== null);
  if (missing.length > 0) return missing.map(({ path }) => `${path} is missing or empty`);
  const verdict = runVerdict(sure(report.runs[0], "the run of the checks"));
  if (verdict.kind === "testsFailed") return verdict.names;
  return verdict.kind === "broken" ? [`The checks did not run. ${say(verdict.problem)}`] : [];
}

/** Checks that cannot tell right from wrong are found before any model is paid for. */
export async function proveChecks(grader: Grader, task: SuiteTask): Promise<void> {
  const failuresOf = (answer: Files): Promise<string[]> =>
    grade(grader, task, new Map([...task.repository, ...answer]));
  const [reference, wrong] = await Promise.all([failuresOf(task.reference), failuresOf(task.wrong)]);
  if (reference.length > 0) {
    throw new SetupError(
      `${task.name}/reference fails ${task.name}/checks.mjs (${reference.join("; ")}); put one of them right.`,
    );
  }
  if (wrong.length === 0)
    throw new SetupError(`${task.name}/wrong passes ${task.name}/checks.mjs; add a check that catches it.`);
}
