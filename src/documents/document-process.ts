// The process that parses one PDF or Word file: bytes on stdin, text on stdout, and the reason for a
// failure in the exit code. Its worker thread parses, which leaves its main thread free to watch memory.
import { buffer } from "node:stream/consumers";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { exitCodes } from "./document.js";
import { limits } from "./limits.js";

/**
 * PDF.js asks this for the character map of a Chinese, Japanese or Korean font that is not embedded.
 * None are shipped, and carrying on would drop that font's text without a word.
 */
class BinaryDataFactory {
  fetch({ kind }: { kind: string }): Promise<never> {
    if (kind === "cMapUrl") process.exit(exitCodes.fontsMissing);
    return Promise.reject(new Error("Only text is read."));
  }
}

async function pdfText(bytes: Uint8Array): Promise<string> {
  const { extractText, getDocumentProxy } = await import("unpdf");
  const { text: pages } = await extractText(
    await getDocumentProxy(bytes, { verbosity: 0, BinaryDataFactory }),
  );
  if (pages.every((page) => page.trim() === "")) return "";
  const blank = "(No text on this page: it is blank, or a picture that was not read.)";
  return pages.map((page, index) => `[Page ${index + 1}]\n${page.trim() || blank}`).join("\n\n");
}

/** As plain HTML, a paragraph or row to a line. Mammoth's raw text would lose tables, lists and links. */
async function wordText(bytes: Uint8Array): Promise<string> {
  const { default: mammoth } = await import("mammoth");
  const convertImage = mammoth.images.imgElement(() => Promise.resolve({ src: "picture-not-read" }));
  const { value: html } = await mammoth.convertToHtml({ buffer: Buffer.from(bytes) }, { convertImage });
  if (html.replace(/<[^>]*>/g, "").trim() === "") return "";
  return html.replace(/<\/(p|h\d|li|tr|table)>(?!<\/t[dh]>)/g, "$&\n");
}

if (isMainThread) {
  const job = { format: process.argv[2], bytes: await buffer(process.stdin) };
  // A heap limit would miss buffers, which is where a compressed file expands.
  setInterval(() => {
    if (process.memoryUsage.rss() > limits.parseMemoryBytes) process.kill(process.pid, "SIGKILL");
  }, 25);
  // The time limit is kept here, so that it holds even if Tiller is killed meanwhile.
  setTimeout(() => process.kill(process.pid, "SIGKILL"), limits.parseMs);
  new Worker(new URL(import.meta.url), { workerData: job, stdout: true })
    .on("message", (text: string) => process.stdout.write(text, () => process.exit(0)))
    .on("exit", (code) => code === 0 || process.exit(code))
    .on("error", (error) =>
      process.exit(error.name === "PasswordException" ? exitCodes.locked : exitCodes.damaged),
    );
} else {
  const { format, bytes } = workerData as { format: string; bytes: Uint8Array };
  parentPort?.postMessage(await (format === "PDF" ? pdfText(bytes) : wordText(bytes)));
}
