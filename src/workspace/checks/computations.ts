import { LRUCache } from "lru-cache";
import type { FigureValue } from "../../core/evidence/figures.js";
import { sure } from "../../core/kernel/decision.js";
import { isCsv, isFigureScript, isFigureValues } from "../../core/step/file-kinds.js";
import { sentence, type Text } from "../../text/sentence.js";
import type { Copies } from "../copies/copies.js";
import { cutMiddle } from "../cut.js";
import { FileSet } from "../file-set.js";
import { messagesFile } from "../task-workspace.js";

/** What a figures script gave when Tiller ran it. */
export interface Computation {
  path: string;
  problem: Text | null;
  /** The files of the tree that are exactly what it wrote. */
  confirmed: string[];
  values: Map<string, FigureValue>;
  /** The files, and the names of the values, that no run on other data was seen to change. */
  constant: { files: string[]; names: string[] };
  /** All that it writes is constant. */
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
  const result: Computation = {
    path,
    problem: null,
    confirmed: [],
    values: new Map(),
    constant: { files: [], names: [] },
    ignoresData: false,
  };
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
  if (!hasTables || result.problem !== null) return result;

  // Taking the data away would not do: a script that reads it and prints constants fails without it too.
  const { constant } = result;
  constant.files = [...written.keys()];
  // The name of the largest region may well be the same in each half.
  constant.names = [...result.values].flatMap(([name, value]) => (/\d/.test(String(value)) ? name : []));
  let hasFailed = false;
  for (const vary of [evenRows, oddRows, rowsTwice]) {
    if (constant.files.length + constant.names.length === 0 || (vary === rowsTwice && !hasFailed)) break;
    const ran = await run(copies, await withOtherData(inputs, vary), command, signal);
    const other = ran.written;
    // A run that fails gives no figures to compare, so it shows nothing.
    const lacksValues = [...written.keys()].some((file) => isFigureValues(file) && !other.has(file));
    if (ran.exitCode !== 0 || other.size === 0 || lacksValues) {
      hasFailed = true;
      continue;
    }
    const values: Computation["values"] = new Map();
    for (const [file, bytes] of other) if (isFigureValues(file)) readValues(file, bytes, values);
    constant.files = constant.files.filter((file) =>
      other.get(file)?.equals(written.get(file) ?? Buffer.of()),
    );
    constant.names = constant.names.filter((name) => values.get(name) === result.values.get(name));
  }
  return { ...result, ignoresData: constant.files.length === written.size };
}

/** Gives the lines that take the place of an attached text's, after its first. */
type Variation = (rows: string[], name: string) => string[];

const evenRows: Variation = (rows) => rows.filter((_, at) => at % 2 === 1);
const oddRows: Variation = (rows) => rows.filter((_, at) => at % 2 === 0);
/** For a script that cannot do without some row, as when it looks prices up in a second table. */
const rowsTwice: Variation = (rows, name) =>
  isCsv(name) ? [...rows.map((row) => (row.endsWith("\n") ? row : `${row}\n`)), ...rows] : rows;

async function withOtherData(files: FileSet, vary: Variation): Promise<FileSet> {
  const blobs = sure(files.workspace.blobs, "a task's blobs").scratch();
  const threadFiles = { ...files.workspace.threadFiles };
  for (const [name, ref] of Object.entries(threadFiles)) {
    const bytes = await blobs.readBytes(ref);
    if (name === messagesFile || bytes.includes(0)) continue;
    // Latin-1 gives back the same bytes, whatever the encoding is.
    const [first = "", ...rows] = bytes.toString("latin1").split(/(?<=\n)/);
    threadFiles[name] = blobs.addBytes(Buffer.from(first + vary(rows, name).join(""), "latin1"));
  }
  return new FileSet({ ...files.workspace, blobs, threadFiles }, files.base, files.entries());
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
