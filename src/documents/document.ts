import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { limits, megabytes, type Unread, unread } from "./limits.js";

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
      else
        resolve(
          unread("It has no text, and may be a scan. Upload it with text (OCR), or its pages as images."),
        );
    });
    // A process that dies early breaks the pipe, and its exit says why.
    child.stdin?.on("error", () => undefined).end(bytes);
  });
}

function reasonFor(format: string, exit: { code?: unknown; signal?: unknown }): string {
  if (exit.code === exitCodes.locked) return "It is locked with a password. Upload a copy without one.";
  if (exit.code === exitCodes.fontsMissing) {
    return "Some of its text is in an East Asian font that Tiller cannot decode. Print it to a new PDF and upload that.";
  }
  if (exit.code === exitCodes.damaged) {
    return `It is damaged, locked, or not really a ${format} file. Save it again and upload that.`;
  }
  if (exit.code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return `It holds more than ${megabytes(limits.fileBytes)} of text. Upload the part that matters.`;
  }
  if (exit.signal === "SIGKILL") {
    return `Reading it takes more than ${limits.parseMs / 1000} seconds or ${megabytes(limits.parseMemoryBytes)} of memory. Upload the part that matters.`;
  }
  return `The ${format} reader did not run (${String(exit.code ?? exit.signal)}). Paste the text instead.`;
}
