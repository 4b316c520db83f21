import { z } from "zod";
import { takesOnlyAscii } from "../../workspace/encoding.js";
import { permission } from "../../workspace/permission.js";
import { sharedEnds } from "../../workspace/shared-ends.js";
import { answer, defineTool, refusal, workspacePath } from "../tool.js";
import { put, textFile } from "./access.js";

export const editTool = defineTool({
  name: "edit",
  input: { path: workspacePath, oldText: z.string(), newText: z.string() },
  reach: "workspace",
  async run(input, { files, writes }) {
    const { path } = input;
    const permitted = permission(files, path, writes);
    if ("problem" in permitted) return refusal(permitted.problem);
    const file = await textFile(files, path);
    if ("failed" in file) return file;
    if (input.oldText === "") return refusal("oldText is empty. Quote the text to replace, or use write.");

    // `read` shows no carriage returns, so the model cannot know which line ends the file has.
    const { text } = file;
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
    const newText = input.newText.replaceAll("\r\n", "\n");
    // The text that was quoted only to find the place is left as it is, whatever its line ends.
    const { before, after } = sharedEnds(oldText, newText);
    const added = newText.slice(before, newText.length - after);
    if (takesOnlyAscii(file) && /\P{ASCII}/u.test(added)) {
      return refusal(
        `The encoding of ${path} is uncertain, so only ASCII can be put in it. Edit a shorter passage, or use a command.`,
      );
    }
    const [from, to] = [offsetIn(text, start + before), offsetIn(text, start + oldText.length - after)];
    const replacedEnds: string[] = text.slice(from, to).match(/\r?\n/g) ?? [];
    const usualEnd = (/\r?\n/.exec(text.slice(from)) ?? /\r?\n/.exec(text))?.[0] ?? "\n";
    const content =
      text.slice(0, from) + added.replace(/\n/g, () => replacedEnds.shift() ?? usualEnd) + text.slice(to);
    const written = put(files, writes, path, { ...file, text: content });
    return written.failed ? written : answer(`Edited ${path} at line ${lineAt(shown, start)}.`);
  },
});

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
