import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { sentence, type Text } from "../text/sentence.js";
import { limits, type Unread, unread } from "./limits.js";

export const exitCodes = { locked: 64, damaged: 65, fontsMissing: 66 };

/** The built script, by a path that holds from src/ as well as from dist/. */
const script = fileURLToPath(new URL("../../dist/documents/document-process.js", import.meta.url));

/**
 * The text of a PDF or Word file. It is parsed in a process of its own, with no environment, so a
 * heavy or hostile file can neither delay an acknowledgement nor take Tiller's memory.
 */
export function documentText(
  format: "PDF" | "Word",
  bytes: Buffer,
  signal: AbortSignal,
): Promise<{ ok: true; text: string } | Unread> {
  const options = { env: {}, signal, killSignal: "SIGKILL", maxBuffer: limits.fileBytes } as const;
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [script, format], options, (error, text) => {
      if (error) resolve(unread(reasonFor(format, error)));
      else if (text) resolve({ ok: true, text });
      else resolve(unread(sentence("files.noText")));
    });
    // A process that dies early breaks the pipe, and its exit says why.
    child.stdin?.on("error", () => undefined).end(bytes);
  });
}

function reasonFor(format: string, exit: { code?: unknown; signal?: unknown }): Text {
  if (exit.code === exitCodes.locked) return sentence("files.locked");
  if (exit.code === exitCodes.fontsMissing) {
    return sentence("files.fontsMissing");
  }
  if (exit.code === exitCodes.damaged) {
    return sentence("files.damaged", { format });
  }
  if (exit.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return sentence("files.tooMuchText", { limitBytes: limits.fileBytes });
  }
  if (exit.signal === "SIGKILL") {
    return sentence("files.tooCostly", {
      seconds: limits.parseMs / 1000,
      limitBytes: limits.parseMemoryBytes,
    });
  }
  return sentence("files.readerFailed", { format, exit: String(exit.code ?? exit.signal) });
}
