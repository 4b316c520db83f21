import { posix } from "node:path";
import { type FileSet, isRegular } from "../workspace/file-set.js";
import { tryGit } from "../workspace/git/git.js";
import { modes } from "../workspace/git/mirror.js";
import { readableDiff } from "../workspace/git/patch.js";
import { importBranch, withScratch } from "../workspace/git/scratch.js";
import { layout } from "../workspace/layout.js";
import { isWithin } from "../workspace/paths.js";
import { cutMiddle } from "../workspace/cut.js";
import { type Answer, answer, type Input, maxOutputCharacters, refusal } from "./inputs.js";

export const maxFileBytes = 5 * 2 ** 20;
const maxListedLines = 300;
const maxMatches = 100;
const maxMatchCharacters = 240;
const searchTimeoutMs = 10_000;

export function missing(files: FileSet, path: string): Answer {
  const all = files.paths();
  if (path === "" || all.some((other) => isWithin(other, path))) {
    return refusal(`${path || "."} is a folder. Name one file in it; the list tool shows them.`);
  }
  const name = posix.basename(path).toLowerCase();
  const alike = all.filter((other) => posix.basename(other).toLowerCase() === name).slice(0, 5);
  const remedy = alike.length > 0 ? `Did you mean ${alike.join(" or ")}?` : "Use list to see what there is.";
  return refusal(`There is no ${path}. ${remedy}`);
}

/** The bytes of a file that a model can read and edit, or why it cannot. */
export async function textFile(files: FileSet, path: string): Promise<Buffer | Answer> {
  const version = files.version(path);
  if (!version) return missing(files, path);
  if (version.mode === modes.submodule)
    return refusal(`${path} is a submodule, whose files are not fetched.`);
  const huge = refusal(
    `${path} is over ${maxFileBytes / 2 ** 20} MB, too large to open. Use search, or a command that prints part of it.`,
  );
  if ("bytes" in version && version.bytes > maxFileBytes) return huge;
  const bytes = await files.content(version);
  if (!isRegular(version)) {
    return refusal(
      `${path} is a symbolic link to ${bytes.toString()}. Links are not followed; name the real file.`,
    );
  }
  if (bytes.length > maxFileBytes) return huge;
  if (bytes.includes(0)) {
    return refusal(
      `${path} is a binary file of ${bytes.length} bytes, not text. Only a command can work on it.`,
    );
  }
  return bytes;
}

export function list(files: FileSet, { path }: Input<"list">): Answer {
  const paths = files.paths(path);
  if (paths.length > 0) return answer(layout(paths, path, maxListedLines));
  return path === "" ? answer("The workspace is empty.") : missing(files, path);
}

export async function read(files: FileSet, { path, fromLine, toLine }: Input<"read">): Promise<Answer> {
  const bytes = await textFile(files, path);
  if (!Buffer.isBuffer(bytes)) return bytes;
  if (bytes.length === 0) return answer(`${path} is empty.`);
  const lines = bytes
    .toString()
    .replace(/\r?\n$/, "")
    .split(/\r?\n/);
  const first = Math.max(1, Math.floor(fromLine));
  const last = Math.min(lines.length, toLine ?? lines.length);
  if (first > last) {
    return refusal(`${path} has lines 1 to ${lines.length}. Ask for a range in that, or set toLine to null.`);
  }
  const room = maxOutputCharacters - 200;
  let shown = "";
  for (let number = first; number <= last; number++) {
    const line = `${number}\t${cutMiddle(lines[number - 1] ?? "", room - 200)}\n`;
    if (shown !== "" && shown.length + line.length > room) {
      return answer(`${shown}[Cut at the output limit. Read on from line ${number} of ${lines.length}.]`);
    }
    shown += line;
  }
  return answer(last < lines.length ? `${shown}[The file has ${lines.length} lines.]` : shown);
}

/** The pattern runs in git's process under a time limit, so no pattern can stall Tiller. */
export async function search(
  folder: string,
  files: FileSet,
  { pattern, path }: Input<"search">,
  signal: AbortSignal,
): Promise<Answer> {
  if (!/^[^\0]{1,2000}$/.test(pattern)) return refusal("Give a pattern of 1 to 2,000 printable characters.");
  const paths = files.paths(path);
  if (paths.length === 0 && path !== "") return missing(files, path);
  const { exitCode, stdout, stderr } = await withScratch(folder, files.base, async (gitFolder) => {
    await importBranch(gitFolder, "files", { files, paths });
    // The prefix lets `$` match before a carriage return.
    const args = [
      "grep",
      "-I",
      "--line-number",
      "--perl-regexp",
      "-e",
      `(*ANYCRLF)${pattern}`,
      "files",
      "--",
    ];
    return tryGit(gitFolder, args, { signal, timeoutMs: searchTimeoutMs, maxBytes: maxFileBytes });
  });
  if (exitCode === 1) return answer("No line matches.");
  if (stdout.length === 0) {
    return refusal(
      `The search failed (${stderr || "it took too long"}). Use a simpler regular expression, with a backslash before any literal ( [ { * + ? or |.`,
    );
  }
  const matches = stdout
    .toString()
    .trimEnd()
    .split(/\r?\n/, maxMatches + 1);
  const shown = matches.slice(0, maxMatches).map((match) => {
    const line = match.slice("files:".length);
    return line.length > maxMatchCharacters ? `${line.slice(0, maxMatchCharacters)} [line cut]` : line;
  });
  const partial = matches.length > maxMatches || exitCode !== 0;
  return answer(
    [...shown, ...(partial ? ["[There may be more. Narrow the pattern or the path.]"] : [])].join("\n"),
  );
}

export async function diff(
  folder: string,
  from: FileSet,
  to: FileSet,
  input: Input<"diff">,
): Promise<Answer> {
  const paths = to
    .changesSince(from)
    .map((change) => change.path)
    .filter((path) => isWithin(path, input.path));
  return answer((await readableDiff(folder, { from, to, paths })) || "Nothing has changed.");
}
