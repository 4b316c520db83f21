import { z } from "zod";
import { cutMiddle } from "../../workspace/cut.js";
import { answer, defineTool, maxOutputCharacters, refusal, workspacePath } from "../tool.js";
import { textFile } from "./access.js";

export const readTool = defineTool({
  name: "read",
  input: { path: workspacePath, fromLine: z.number(), toLine: z.number().nullable() },
  reach: "read",
  async run({ path, fromLine, toLine }, { files }) {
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
      return refusal(
        `${path} has lines 1 to ${lines.length}. Ask for a range in that, or set toLine to null.`,
      );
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
  },
});
