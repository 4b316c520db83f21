import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { Check, CheckReport } from "../../core/evidence/check.js";
import { range } from "../../text/en/checks.js";
import { sentence, type Text } from "../../text/sentence.js";
import { maxFileBytes } from "../file-set.js";
import { contentProblem, type FileCheck } from "./file-content.js";

export { syntaxExtensions } from "./documents.js";

/** Up to this size, parsing takes less time than starting a thread would. */
const onEventLoopUpToBytes = 32_000;
const threadHeapMb = 1024;
/** The built script, by a path that holds from src/ as well as from dist/. */
const threadScript = new URL("../../../dist/workspace/checks/file-thread.js", import.meta.url);

const absent = sentence("checks.absent");
const formatNames = { markdown: "Markdown", json: "JSON", yaml: "YAML", csv: "CSV" };

/** One entry for each output, then one for each check of a file. Checks that run a command are left out. */
export async function checkFiles(
  outputs: string[],
  checks: Check[],
  read: (path: string) => Promise<Buffer | null>,
  signal?: AbortSignal,
): Promise<CheckReport["files"]> {
  const results: CheckReport["files"] = [];
  for (const path of outputs) {
    results.push({ check: "exists and is not empty", path, problem: outputProblem(await read(path)) });
  }
  for (const check of checks) {
    if (!("path" in check)) continue;
    results.push({
      check: describe(check),
      path: check.path,
      problem: await checkProblem(check, await read(check.path), signal),
    });
  }
  return results;
}

function outputProblem(bytes: Buffer | null): Text | null {
  if (!bytes) return absent;
  return /\S/.test(bytes.toString()) ? null : sentence("checks.empty");
}

function describe(check: FileCheck): string {
  switch (check.kind) {
    case "format":
      return `is valid ${formatNames[check.format]}`;
    case "sections":
      return `has the sections ${check.headings.join(", ")}`;
    case "fields":
      return `has the fields ${check.fields.join(", ")}`;
    case "syntax":
      return "has valid syntax";
    case "length":
      return `has ${range(check)} ${check.unit}`;
    case "occurrences":
      return `contains "${check.text}" ${range(check)} times`;
  }
}

async function checkProblem(
  check: FileCheck,
  bytes: Buffer | null,
  signal?: AbortSignal,
): Promise<Text | null> {
  if (!bytes) return absent;
  if (bytes.length > maxFileBytes) return sentence("checks.tooLarge");
  if (bytes.length <= onEventLoopUpToBytes) return contentProblem(check, bytes);
  const resourceLimits = { maxOldGenerationSizeMb: threadHeapMb };
  const thread = new Worker(threadScript, { workerData: { check, bytes }, resourceLimits, execArgv: [] });
  try {
    const [problem] = (await once(thread, "message", { signal })) as [Text | null];
    return problem;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    return sentence("checks.tooLarge");
  } finally {
    await thread.terminate();
  }
}
