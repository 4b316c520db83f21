import { isUtf8 } from "node:buffer";
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { deserialize } from "node:v8";
import { sentence, type Text } from "../../text/sentence.js";
import { limits, type Unread, unread } from "../limits.js";
import type { Contents } from "./contents.js";
import { type Format, formatOf, isTable, mediaTypes } from "./formats.js";

export type Document = ({ ok: true; mediaType: string } & Contents) | Unread;

/** The built script, by a path that holds from src/ as well as from dist/. */
const script = fileURLToPath(new URL("../../../dist/documents/read/reader-process.js", import.meta.url));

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
  const document = await inReaderProcess(format, bytes, signal);
  signal.throwIfAborted();
  return document;
}

/** The process has no environment, and a heavy file in it can neither delay a click nor take Tiller's memory. */
function inReaderProcess(format: Format, bytes: Buffer, signal: AbortSignal): Promise<Document> {
  const options = {
    env: {},
    signal,
    killSignal: "SIGKILL",
    encoding: "buffer",
    maxBuffer: Infinity,
  } as const;
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [script, format], options, (error, output) =>
      resolve(error ? unread(reasonFor(format, error)) : (deserialize(output) as Document)),
    );
    // A process that dies early breaks the pipe, and its exit says why.
    child.stdin?.on("error", () => undefined).end(bytes);
  });
}

function reasonFor(format: Format, exit: { code?: unknown; signal?: unknown }): Text {
  if (exit.signal !== "SIGKILL") {
    return sentence("files.readerFailed", { format, exit: String(exit.code ?? exit.signal) });
  }
  return sentence("files.tooCostly", { seconds: limits.parseMs / 1000, limitBytes: limits.parseMemoryBytes });
}
