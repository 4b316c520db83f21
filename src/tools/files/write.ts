import { z } from "zod";
import { defineTool, workspacePath } from "../tool.js";
import { put, textFile } from "./access.js";

/** `read` shows neither carriage returns nor a byte order mark, so a file that is rewritten keeps them. */
export const writeTool = defineTool({
  name: "write",
  input: { path: workspacePath, content: z.string() },
  reach: "workspace",
  async run(input, { files, writes }) {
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
  },
});
