import { existsSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { forget } from "../memory/learn.js";
import { type Deleter, deleteTask } from "../runtime/deletion.js";
import { scrubDeleted } from "../runtime/tidying.js";
import { forgetThread } from "../sources/slack/app.js";
import type { Store } from "../store/store.js";
import type { Config } from "../settings/config.js";

const lookEveryMs = 250;
const answerWithinMs = 20_000;

/** The embedded store has one writer, so `tiller delete` asks it with an empty file named for the task. */
const requestsIn = (dataDir: string): string => join(dataDir, "deletions");

export function deleterOf(store: Store, { limits }: Config): Deleter {
  return { store, limits, relatedData: [forgetThread, forget] };
}

/** Answers each request by trying it and removing its file, until the signal. */
export async function serveDeletions(
  deleter: Deleter,
  { dataDir, logger }: { dataDir: string; logger: Logger },
  stopping: AbortSignal,
): Promise<void> {
  const folder = requestsIn(dataDir);
  while (!stopping.aborted) {
    try {
      await mkdir(folder, { recursive: true });
      for (const taskId of await readdir(folder)) {
        logger.info({ taskId, outcome: await deleteTask(deleter, taskId) }, "A deletion was asked for");
        await scrubDeleted(deleter.store);
        await rm(join(folder, taskId), { force: true });
      }
    } catch (error) {
      if (!stopping.aborted) logger.warn({ err: error }, "A deletion failed");
    }
    await sleep(lookEveryMs, undefined, { signal: stopping }).catch(() => {});
  }
}

/** False, with the request withdrawn, if no server took it up. */
export async function askForDeletion(dataDir: string, taskId: string): Promise<boolean> {
  const file = join(requestsIn(dataDir), taskId);
  try {
    await mkdir(requestsIn(dataDir), { recursive: true });
    await writeFile(file, "");
  } catch {
    return false;
  }
  for (let waitedMs = 0; waitedMs < answerWithinMs; waitedMs += lookEveryMs) {
    await sleep(lookEveryMs);
    if (!existsSync(file)) return true;
  }
  await rm(file, { force: true });
  return false;
}
