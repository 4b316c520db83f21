import { isUtf8 } from "node:buffer";
import type { FileKind } from "../core/step/tree.js";
import type { FileSet } from "../workspace/file-set.js";
import { modes } from "../workspace/git/mirror.js";
import { type Answer, answer, type Input, refusal } from "./inputs.js";
import { permission } from "./permission.js";
import { maxFileBytes, missing, textFile } from "./reading.js";

/** `read` shows neither carriage returns nor a byte order mark, so a file that is rewritten keeps them. */
export async function write(files: FileSet, writes: FileKind | null, input: Input<"write">): Promise<Answer> {
  const bytes = files.version(input.path) && (await textFile(files, input.path));
  const old = Buffer.isBuffer(bytes) ? bytes.toString() : "";
  const mark = old.startsWith("\ufeff") && !input.content.startsWith("\ufeff") ? "\ufeff" : "";
  const isCrlf = old.includes("\r\n") && !/(?<!\r)\n/.test(old);
  return put(
    files,
    writes,
    input.path,
    mark + (isCrlf ? input.content.replace(/\r?\n/g, "\r\n") : input.content),
  );
}

function put(files: FileSet, writes: FileKind | null, path: string, content: string): Answer {
  if (path === "") return missing(files, path);
  const permitted = permission(files, path, writes);
  if ("problem" in permitted) return refusal(permitted.problem);
  const obstacle = files.obstacle(path);
  if (obstacle) {
    return refusal(
      `${obstacle} is in the way: one name cannot be both a file and a folder. Choose another path.`,
    );
  }
  const bytes = Buffer.from(content);
  if (bytes.length > maxFileBytes) {
    return refusal(`A file may have at most ${maxFileBytes / 2 ** 20} MB. Split it into smaller ones.`);
  }
  const mode = (files.version(path) ?? files.base?.files.get(path))?.mode;
  files.write(path, bytes, permitted.kind, mode === modes.executable);
  return answer(`Wrote ${path} (${bytes.length} bytes).`);
}

export async function edit(files: FileSet, writes: FileKind | null, input: Input<"edit">): Promise<Answer> {
  const { path } = input;
  const permitted = permission(files, path, writes);
  if ("problem" in permitted) return refusal(permitted.problem);
  const bytes = await textFile(files, path);
  if (!Buffer.isBuffer(bytes)) return bytes;
  if (!isUtf8(bytes))
    return refusal(`${path} is not UTF-8, so an edit would damage it. Change it with a command.`);
  if (input.oldText === "") return refusal("oldText is empty. Quote the text to replace, or use write.");

  // `read` shows no carriage returns, so the model cannot know which line ends the file has.
  const text = bytes.toString();
  const shown = text.replaceAll("\r\n", "\n");
  const oldText = input.oldText.replaceAll("\r\n", "\n");
  const start = shown.indexOf(oldText);
  if (start < 0) return refusal(notFound(path, shown, oldText));
  const again = shown.indexOf(oldText, start + 1);
  if (again >= 0) {
    return refusal(
      `oldText is in ${path} more than once, first at lines ${lineAt(shown, start)} and ${lineAt(shown, again)}. Include more of the text around the place that you mean.`,
    );
  }
  const [from, to] = [offsetIn(text, start), offsetIn(text, start + oldText.length)];
  const lineEnd = (/\r?\n/.exec(text.slice(from)) ?? /\r?\n/.exec(text))?.[0] ?? "\n";
  const content = text.slice(0, from) + input.newText.replace(/\r?\n/g, lineEnd) + text.slice(to);
  const written = put(files, writes, path, content);
  return written.failed ? written : answer(`Edited ${path} at line ${lineAt(shown, start)}.`);
}

export function remove(files: FileSet, writes: FileKind | null, { path }: Input<"remove">): Answer {
  const permitted = permission(files, path, writes);
  if ("problem" in permitted) return refusal(permitted.problem);
  if (!files.version(path)) return missing(files, path);
  files.remove(path, permitted.kind);
  return answer(`Removed ${path}.`);
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** Turns an offset that counts each CRLF as one character into an offset in `text`. */
function offsetIn(text: string, shownOffset: number): number {
  let offset = shownOffset;
  for (const lineEnd of text.matchAll(/\r\n/g)) {
    if (lineEnd.index >= offset) break;
    offset++;
  }
  return offset;
}

function notFound(path: string, text: string, oldText: string): string {
  const opening = text.indexOf(oldText.trim().split("\n", 1)[0]?.trim() ?? "");
  const hint =
    opening < 0 ? "" : ` Its first line is at line ${lineAt(text, opening)}, but the rest differs.`;
  return `oldText was not found in ${path}.${hint} Read the file again and copy the text exactly, with its spaces and without line numbers.`;
}
