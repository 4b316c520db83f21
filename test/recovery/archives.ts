import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";
import { formatVersion } from "../../src/store/store.js";
import type { StoreKind } from "../chaos/installation.js";
import { reply } from "../chaos/script.js";
import { press } from "../support/cards.js";
import { installed } from "./installed.js";

export const archiveFolder = join(import.meta.dirname, "stored");
export const archiveName = (store: StoreKind, format = formatVersion) => `format-${format}-${store}.tar.gz`;

const yearMs = 365 * 24 * 60 * 60_000;

/** Runs the built program until its tasks stand as named, kills it, and packs its data with Slack's. */
export async function makeArchive(store: StoreKind) {
  // Dated a year back, so that it is past every deadline from its first day, and never ages further.
  const clock = `const{now}=Date;Date.now=()=>now()-${yearMs}`;
  const { now } = Date;
  const backdated = vi.spyOn(Date, "now").mockImplementation(() => now() - yearMs);
  const t = await installed({ store, env: { NODE_OPTIONS: `--import=data:text/javascript,${clock}` } });
  const replica = await t.start();

  const accepted = await t.ask({ name: "accepted", steps: 2, asks: true });
  await accepted.card("choose:assume");
  accepted.say(reply);
  await accepted.click("choose:approve");
  await accepted.click("choose:accept");
  await accepted.shows(/Accepted/);

  const cancelled = await t.ask({ name: "cancelled", steps: 1 });
  await press(t.slack, await cancelled.card("choose:approve"), "choose:cancel");
  await cancelled.shows(/Cancelled/);

  await (await t.ask({ name: "at-question", steps: 1, asks: true })).card("choose:assume");
  await (await t.ask({ name: "at-plan", steps: 1 })).card("choose:approve");

  const atResult = await t.ask({ name: "at-result", steps: 1 });
  await atResult.click("choose:approve");
  await atResult.card("choose:accept");

  const atAction = await t.ask({ name: "at-action", steps: 1, code: true });
  await atAction.click("choose:approve");
  await atAction.click("choose:accept");
  await atAction.card("choose:skip");

  const reviewing = t.vendor.holdNext(({ role, step }) => role === "reviewer" && step === "result");
  await (await t.ask({ name: "mid-step", steps: 2 })).click("choose:approve");
  await reviewing;
  await replica.kill();

  if (t.redis) {
    // Plain commands load into any Redis, which a snapshot does not.
    await t.redis.command("CONFIG", "SET", "aof-use-rdb-preamble", "no");
    await t.redis.command("BGREWRITEAOF");
    await expect.poll(() => t.redis!.command("INFO", "persistence")).toMatch(/aof_rewrite_in_progress:0/);
  } else {
    // Closing folds the write-ahead log, which is several times the size, into the file.
    await (await openEmbeddedStore(join(t.folder, "data-0"))).close();
  }
  const data = t.redis ? "redis" : "data-0/tiller.db";
  mkdirSync(archiveFolder, { recursive: true });
  execFileSync("tar", ["-czf", join(archiveFolder, archiveName(store)), "-C", t.folder, "slack", data]);
  backdated.mockRestore();
}
