import { z } from "zod";
import { cutMiddle } from "../../workspace/cut.js";
import { looksGarbled } from "../../workspace/encoding.js";
import { answer, defineTool, outputLimit, refusal, workspacePath } from "../tool.js";
import { textFile } from "./access.js";

export const readTool = defineTool({
  name: "read",
  input: { path: workspacePath, fromLine: z.number(), toLine: z.number().nullable() },
  reach: "read",
  async run({ path, fromLine, toLine }, context) {
    const file = await textFile(context.files, path);
    if ("failed" in file) return file;
    if (file.text === "") return answer(`${path} is empty.`);
    const lines = file.text.replace(/\r?\n$/, "").split(/\r?\n/);
    const first = Math.max(1, Math.floor(fromLine));
    const last = Math.min(lines.length, toLine ?? lines.length);
    if (first > last) {
      return refusal(
        `${path} has lines 1 to ${lines.length}. Ask for a range in that, or set toLine to null.`,
      );
    }
    const room = outputLimit(lines.slice(first - 1, Math.min(last, first + 500)).join("\n"), context) - 300;
    let shown = "";
    const notice = looksGarbled(file)
      ? "[Its encoding is unknown, so all but ASCII is garbled here. edit keeps those bytes.]\n"
      : file.doubleByte
        ? `[Detected as ${file.encoding}. If it reads as nonsense, add only ASCII.]\n`
        : "";
    for (let number = first; number <= last; number++) {
      const line = `${number}\t${cutMiddle(lines[number - 1] ?? "", room - 200)}\n`;
      if (shown !== "" && shown.length + line.length > room) {
        return answer(
          `${notice}${shown}[Cut at the output limit. Read on from line ${number} of ${lines.length}.]`,
        );
      }
      shown += line;
    }
    if (last < lines.length) return answer(`${notice}${shown}[The file has ${lines.length} lines.]`);
    return answer(file.text.endsWith("\n") ? notice + shown : `${notice}${shown}[No newline at the end.]`);
  },
});
