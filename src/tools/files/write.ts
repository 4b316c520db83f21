import { z } from "zod";
import { takesOnlyAscii } from "../../workspace/encoding.js";
import { defineTool, refusal, workspacePath } from "../tool.js";
import { put, textFile } from "./access.js";

/** `read` shows no encoding, byte order mark or carriage returns, so a file that is rewritten keeps them. */
export const writeTool = defineTool({
  name: "write",
  input: { path: workspacePath, content: z.string() },
  reach: "workspace",
  async run({ path, content }, { files, writes }) {
    const old = files.version(path) && (await textFile(files, path));
    if (!old || "failed" in old) {
      return put(files, writes, path, { text: content, encoding: "UTF-8", hasByteOrderMark: false });
    }
    const hasCrlf = old.text.includes("\r\n");
    const isMixed = hasCrlf && /(?<!\r)\n/.test(old.text);
    if (isMixed || takesOnlyAscii(old)) {
      return refusal(
        `${path} has ${isMixed ? "mixed line endings" : "an uncertain encoding"}, which rewriting it would change. Use edit, or remove it first if nothing of it is to stay.`,
      );
    }
    const text = old.hasByteOrderMark ? content.replace(/^\ufeff/, "") : content;
    return put(files, writes, path, { ...old, text: hasCrlf ? text.replace(/\r?\n/g, "\r\n") : text });
  },
});
