// The process that reads one file: its format as the argument, its bytes on stdin, and a serialised
// `Document` on stdout. A worker thread parses, which leaves the main thread free to watch memory.
import { buffer } from "node:stream/consumers";
import { serialize } from "node:v8";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { limits } from "../limits.js";
import type { Format } from "./formats.js";

function giveUp(): void {
  process.kill(process.pid, "SIGKILL");
}

if (isMainThread) {
  const job = { format: process.argv[2], bytes: await buffer(process.stdin) };
  // A heap limit alone would miss buffers, which is where a compressed file expands.
  setInterval(() => process.memoryUsage.rss() > limits.parseMemoryBytes && giveUp(), 25);
  // The time limit is kept here, so that it holds even if Tiller is killed meanwhile.
  setTimeout(giveUp, limits.parseMs);
  // Without a heap limit, V8 lets garbage pile up past the memory limit before it collects any.
  const resourceLimits = { maxOldGenerationSizeMb: (0.7 * limits.parseMemoryBytes) / 2 ** 20 };
  new Worker(new URL(import.meta.url), { workerData: job, stdout: true, resourceLimits })
    .on("message", (output: Uint8Array) => process.stdout.write(output, () => process.exit(0)))
    .on("error", (error: NodeJS.ErrnoException) =>
      error.code === "ERR_WORKER_OUT_OF_MEMORY" ? giveUp() : process.exit(1),
    );
} else {
  const { format, bytes } = workerData as { format: Format; bytes: Uint8Array<ArrayBuffer> };
  const { parse } = await import("./parse.js");
  const output = serialize(await parse(format, Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
  parentPort?.postMessage(output);
}
