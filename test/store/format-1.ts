import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import { openStore } from "../../src/store/open.js";
import { startRedis } from "../support/redis.js";
import { temporaryFolder } from "../support/store.js";

type StoreKind = "embedded" | "redis";

/**
 * What the released program left when it was killed with seven tasks: accepted, cancelled, in the middle
 * of a step, and waiting at a question, a plan, a result and an action. Nothing can make these again.
 */
export function format1Archive(kind: StoreKind) {
  return join(import.meta.dirname, "../recovery/stored", `format-1-${kind}.tar.gz`);
}

/** A copy of that data which lasts for the test, not yet migrated. */
export async function format1Data(kind: StoreKind) {
  const folder = temporaryFolder();
  execFileSync("tar", ["-xzf", format1Archive(kind), "-C", folder]);
  const redis = kind === "redis" ? await startRedis(["--dir", join(folder, "redis")]) : null;
  onTestFinished(() => redis?.stop());
  const place = { redisUrl: redis?.url, dataDir: join(folder, "data-0") };
  async function open(readOnly = false) {
    const store = await openStore({ ...place, readOnly, logger: pino({ level: "silent" }) });
    onTestFinished(() => store.close());
    return store;
  }
  return { ...place, redis, open };
}
