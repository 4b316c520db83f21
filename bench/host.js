// Tiller as `tiller start` runs it, with instruments that the benchmarks can call.
import { join } from "node:path";
import Database from "libsql";
import { slackTokens } from "../dist/settings/environment.js";
import { serve } from "../dist/cli/serve.js";
import { readSetup } from "../dist/cli/setup.js";
import { offer } from "./child.js";
import { recorder } from "./host-replay.js";
import { waitingTasks } from "./host-waiting.js";

// An example's pull request and deploy only say what they would do.
const setup = { ...readSetup(), rehearse: true };
const { tasks } = await serve(setup, slackTokens(setup.environment.variables));

/** All the time for which the event loop was not waiting for work, which includes the store's syncs to disk. */
const busyMs = () => performance.eventLoopUtilization().active;

function heapMb() {
  globalThis.gc();
  globalThis.gc();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

/** Keys and values of every table of the embedded store. */
function storedBytes() {
  const db = new Database(`file:${join(setup.environment.dataDir, "tiller.db")}?mode=ro`);
  const keyed = ["records", "events", "blobs"].map(
    (table) => `(SELECT total(octet_length(key) + octet_length(value)) FROM ${table})`,
  );
  const entries = "(SELECT total(octet_length(name) + octet_length(member) + 8) FROM entries)";
  const { bytes } = db.prepare(`SELECT ${[...keyed, entries].join(" + ")} AS bytes`).get();
  db.close();
  return bytes;
}

offer({ busyMs, heapMb, storedBytes, ...recorder(tasks, setup), ...waitingTasks(tasks) });
