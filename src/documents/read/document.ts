import { isUtf8 } from "node:buffer";
import { sentence } from "../../text/sentence.js";
import { limits, type Unread, unread } from "../limits.js";
import { inOwnProcess } from "../own-process.js";
import type { Contents } from "./contents.js";
import { formatOf, isTable, mediaTypes } from "./formats.js";

export type Document = ({ ok: true; mediaType: string } & Contents) | Unread;

/**
 * A file's text and tables, or the reason why it has none. Its kind comes from `name`, or else from
 * `mediaType`. Throws only once aborted.
 */
export async function readDocument(
  name: string,
  bytes: Buffer,
  signal: AbortSignal,
  mediaType = "",
): Promise<Document> {
  const format = formatOf(name, mediaType);
  if (typeof format !== "string") return format;
  if (bytes.length === 0) return unread(sentence("files.empty"));
  if ((format === "text" || format === "other") && isUtf8(bytes) && !bytes.includes(0)) {
    const text = new TextDecoder().decode(bytes);
    if (!isTable(format, text))
      return { ok: true, mediaType: mediaTypes[format], text, tables: [], notices: [] };
  }
  const outcome = await inOwnProcess<Document>("read/reader-process.js", { format, bytes }, signal);
  if ("output" in outcome) return outcome.output;
  return unread(
    outcome.tooCostly
      ? sentence("files.tooCostly", { seconds: limits.parseMs / 1000, limitBytes: limits.parseMemoryBytes })
      : sentence("files.readerFailed", { format, exit: outcome.exit }),
  );
}
