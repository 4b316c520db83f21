import { setTimeout as sleep } from "node:timers/promises";
import type { Scrubbed } from "../store.js";
import type { RedisConnection } from "./connection.js";
import { unlessHidden } from "./durability.js";

const lookEveryMs = 100;
const maxLooks = 300;

/** Has Redis write its append-only file anew, and its snapshot if it keeps one, and waits for each. */
export async function rewriteFiles(connection: RedisConnection): Promise<Scrubbed> {
  const first = await whenIdle(connection);
  if (typeof first === "string") return first;
  const snapshots = await unlessHidden<string[]>(connection, ["CONFIG", "GET", "save"]);
  const rewrites = [
    ...(first.get("aof_enabled") === "1" ? [["BGREWRITEAOF", "aof_last_bgrewrite_status"] as const] : []),
    ...(snapshots?.[1] === "" ? [] : [["BGSAVE", "rdb_last_bgsave_status"] as const]),
  ];
  for (const [command, status] of rewrites) {
    const started = (await unlessHidden(connection, [command])) !== undefined;
    // Redis also refuses while a rewrite that someone else began is running.
    if (!started) return isBusy(await persistence(connection)) ? "busy" : "denied";
    const after = await whenIdle(connection);
    if (typeof after === "string") return after;
    if (after.get(status) !== "ok") return "busy";
  }
  return "done";
}

/** A rewrite that is already running may have begun before the deletion, so it does not count. */
async function whenIdle(connection: RedisConnection): Promise<Map<string, string> | "busy" | "denied"> {
  for (let looks = 0; looks < maxLooks; looks++) {
    const info = await persistence(connection);
    if (info.size === 0) return "denied";
    if (!isBusy(info)) return info;
    await sleep(lookEveryMs);
  }
  return "busy";
}

function isBusy(info: Map<string, string>): boolean {
  return ["aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"].some(
    (name) => info.get(name) === "1",
  );
}

async function persistence(connection: RedisConnection): Promise<Map<string, string>> {
  const text = (await unlessHidden<string>(connection, ["INFO", "persistence"])) ?? "";
  return new Map([...text.matchAll(/^(\w+):(\S+)/gm)].map(([, name = "", value = ""]) => [name, value]));
}
