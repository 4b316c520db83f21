import { LRUCache } from "lru-cache";
import type { FigureValue } from "../../core/evidence/figures.js";
import { isFigureScript, isFigureValues } from "../../core/step/file-kinds.js";
import { sentence, type Text } from "../../text/sentence.js";
import type { Copies } from "../copies/copies.js";
import { cutMiddle } from "../cut.js";
import { FileSet } from "../file-set.js";

/** What a figures script gave when Tiller ran it. */
export interface Computation {
  path: string;
  problem: Text | null;
  /** The files of the tree that are exactly what it wrote. */
  confirmed: string[];
  values: Map<string, FigureValue>;
  ignoresData: boolean;
}

const outputCharacters = 1500;

type Written = Awaited<ReturnType<Copies["runForFiles"]>>;

/** Most rounds change only the text, and a gate sees the same files as the last check. */
const recent = new LRUCache<string, Written>({
  max: 100,
  maxSize: 32 * 2 ** 20,
  sizeCalculation: ({ written }) => [...written.values()].reduce((sum, { length }) => sum + length, 1),
  ttl: 15 * 60_000,
  ttlAutopurge: true,
});

async function run(copies: Copies, files: FileSet, command: string, signal: AbortSignal): Promise<Written> {
  const { taskId, sandbox, base, threadFiles } = files.workspace;
  const key = JSON.stringify([taskId, sandbox, base, threadFiles, files.entries(), command]);
  const ran = recent.get(key) ?? (await copies.runForFiles(files, command, signal));
  // A run that was stopped at a limit may have met a busy machine.
  if (ran.exitCode !== null) recent.set(key, ran);
  return ran;
}

/** The task's own scripts. One that the repository already has is its code. */
export function figureScripts(files: FileSet): string[] {
  return files
    .entries()
    .filter(({ path, blob }) => blob !== null && isFigureScript(path) && !files.base?.files.has(path))
    .map(({ path }) => path);
}

/**
 * Runs a script on the attachments and the repository. No document of the task is in its copy, so
 * it cannot read back the figures that it is meant to bear out.
 */
export async function recompute(
  copies: Copies,
  files: FileSet,
  path: string,
  { hasTables, signal }: { hasTables: boolean; signal: AbortSignal },
): Promise<Computation> {
  const entries = files.entries().filter((entry) => entry.kind !== "document" || isFigureScript(entry.path));
  const inputs = new FileSet(files.workspace, files.base, entries);
  const command = `node './${path.replaceAll("'", "'\\''")}'`;
  const { exitCode, output, written } = await run(copies, inputs, command, signal);
  const result: Computation = { path, problem: null, confirmed: [], values: new Map(), ignoresData: false };
  if (exitCode !== 0) {
    const said = cutMiddle(output.trim(), outputCharacters);
    return { ...result, problem: sentence("recomputing.scriptFailed", { said }) };
  }
  if (written.size === 0) return { ...result, problem: sentence("recomputing.wroteNothing") };

  for (const [file, bytes] of written) {
    const problem = difference(file, bytes, await files.read(file));
    if (problem) result.problem ??= problem;
    else result.confirmed.push(file);
    if (isFigureValues(file)) {
      const unreadable = readValues(file, bytes, result.values);
      result.problem ??= unreadable;
    }
  }
  if (hasTables && result.problem === null) {
    const withoutThread = inputs.only(() => true);
    const blind = await run(copies, withoutThread, command, signal);
    result.ignoresData = [...written].every(([file, bytes]) => blind.written.get(file)?.equals(bytes));
  }
  return result;
}

function difference(path: string, fresh: Buffer, kept: Buffer | null): Text | null {
  if (!kept) return sentence("recomputing.notKept", { path });
  if (kept.equals(fresh)) return null;
  const [theirs, ours] = [kept.toString().split("\n"), fresh.toString().split("\n")];
  const differs = ours.findIndex((line, at) => line !== theirs[at]);
  const at = differs < 0 ? ours.length : differs;
  const shown = (lines: string[]): string => (lines[at] ?? "").trim().slice(0, 200).toWellFormed();
  return sentence("recomputing.fileDiffers", { path, line: at + 1, kept: shown(theirs), fresh: shown(ours) });
}

/** Nested values are named with dots. */
function readValues(path: string, bytes: Buffer, values: Map<string, FigureValue>): Text | null {
  const pending: [string, unknown][] = [];
  try {
    pending.push(["", JSON.parse(bytes.toString())]);
  } catch (error) {
    const problem = sentence("checks.invalid", { format: "JSON", said: String(error) });
    return sentence("rendering.inFile", { path, problem });
  }
  for (const [name, value] of pending) {
    if (typeof value === "number" || typeof value === "string") values.set(name, value);
    else if (typeof value === "object" && value !== null)
      for (const [key, inner] of Object.entries(value)) pending.push([name ? `${name}.${key}` : key, inner]);
  }
  return null;
}
