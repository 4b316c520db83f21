import { execFile } from "node:child_process";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { deserialize, serialize } from "node:v8";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { limits } from "./limits.js";

export type Outcome<Output> = { output: Output } | { tooCostly: boolean; exit: string };

/**
 * Gives `input` to a script of this folder that calls `serve`. The process has none of Tiller's
 * environment, and a heavy file in it can neither delay a click nor take Tiller's memory. Throws
 * only once aborted.
 */
export async function inOwnProcess<Output>(
  script: string,
  input: unknown,
  signal?: AbortSignal,
): Promise<Outcome<Output>> {
  // The built script, by a path that holds from src/ as well as from dist/.
  const path = fileURLToPath(new URL(`../../dist/documents/${script}`, import.meta.url));
  const options = {
    env: { TZ: "UTC" },
    signal,
    killSignal: "SIGKILL",
    encoding: "buffer",
    maxBuffer: Infinity,
  } as const;
  const outcome = await new Promise<Outcome<Output>>((resolve) => {
    const child = execFile(process.execPath, [path], options, (error, output) =>
      resolve(
        error
          ? { tooCostly: error.signal === "SIGKILL", exit: String(error.code ?? error.signal) }
          : { output: deserialize(output) as Output },
      ),
    );
    // A process that dies early breaks the pipe, and its exit says why.
    child.stdin?.on("error", () => undefined).end(serialize(input));
  });
  signal?.throwIfAborted();
  return outcome;
}

function giveUp(): void {
  process.kill(process.pid, "SIGKILL");
}

/** The whole of such a script, whose address is `url`. A worker thread works, which leaves the main thread free to watch memory. */
export async function serve<Input>(url: string, work: (input: Input) => Promise<unknown>): Promise<void> {
  if (!isMainThread) return parentPort?.postMessage(serialize(await work(deserialize(workerData) as Input)));
  const input = await buffer(process.stdin);
  // A heap limit alone would miss buffers, which is where a compressed file expands.
  setInterval(() => process.memoryUsage.rss() > limits.parseMemoryBytes && giveUp(), 25);
  // The time limit is kept here, so that it holds even if Tiller is killed meanwhile.
  setTimeout(giveUp, limits.parseMs);
  // Without a heap limit, V8 lets garbage pile up past the memory limit before it collects any.
  const resourceLimits = { maxOldGenerationSizeMb: (0.7 * limits.parseMemoryBytes) / 2 ** 20 };
  new Worker(new URL(url), { workerData: input, stdout: true, resourceLimits })
    .on("message", (output: Uint8Array) => process.stdout.write(output, () => process.exit(0)))
    .on("error", (error: NodeJS.ErrnoException) =>
      error.code === "ERR_WORKER_OUT_OF_MEMORY" ? giveUp() : process.exit(1),
    );
}
