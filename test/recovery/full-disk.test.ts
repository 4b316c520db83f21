import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { lacks } from "../support/needs.js";
import { temporaryFolder } from "../support/store.js";

const lacksSmallDisk = lacks(
  "user namespaces",
  spawnSync("unshare", ["-rm", "true"]).status === 0,
  "run it on Linux, with unprivileged user namespaces allowed",
);

/** The task's file is larger than the reserve, and the disk is filled again before each step. */
const script = `
  import { randomBytes } from "node:crypto";
  import { appendFileSync } from "node:fs";
  import { openEmbeddedStore } from "${new URL("../../dist/store/embedded/store.js", import.meta.url).href}";
  const [disk, step] = process.argv.slice(1);
  const folder = disk + "/data";
  const fill = () => { try { for (;;) appendFileSync(disk + "/filler", Buffer.alloc(1 << 16)); } catch {} };
  const tell = (what, promise) => promise.then((result) => result ?? "ok", () => "refused").then((result) => console.log(what, result));
  const put = (key) => ({ records: [{ op: "put", key, version: 0, value: "x".repeat(100_000) }] });
  if (step === "fill") {
    const store = await openEmbeddedStore(folder);
    await store.commit(put("task"));
    await store.blobs.set("task/file", randomBytes(19e6));
    await tell("writable", store.checkWritable());
    await tell("too large a file", store.blobs.set("task/more", randomBytes(19e6)));
    await tell("half a file", store.blobs.has("task/more"));
    fill();
    await tell("writable", store.checkWritable());
    if (process.env.ENDING === "killed") process.kill(process.pid, "SIGKILL");
    await store.close();
  } else {
    fill();
    const reader = await openEmbeddedStore(folder, { readOnly: true });
    await tell("a reader finds it writable", reader.checkWritable());
    fill();
    const store = await openEmbeddedStore(folder);
    fill();
    await tell("start-up's commit", store.commit({ indexes: [{ index: "due", member: "work", score: 1 }] }));
    fill();
    await tell("deletion", store.commit({ records: [{ op: "delete", key: "task", version: 1 }] }));
    await tell("scrub", store.scrub());
    await tell("writable", store.checkWritable());
    await tell("commit", store.commit(put("next")));
  }`;

test.skipIf(lacksSmallDisk).for(["stopped", "killed"])(
  "the embedded store, %s on a full disk, says that it cannot write, opens again, and deletes",
  async (ENDING) => {
    const run = (step: string) => `"$2" --input-type=module -e "$0" "$1" ${step}`;
    const commands = `mount -t tmpfs -o size=40m small "$1" && { ${run("fill")}; ${run("free")}; }`;
    const { stdout } = await promisify(execFile)(
      "unshare",
      ["-rm", "sh", "-c", commands, script, temporaryFolder(), process.execPath],
      { env: { PATH: process.env.PATH, ENDING } },
    );
    expect(stdout.trim().split("\n")).toEqual([
      "writable ok",
      "too large a file refused",
      "half a file false",
      "writable refused",
      "a reader finds it writable refused",
      "start-up's commit true",
      "deletion true",
      "scrub done",
      "writable ok",
      "commit true",
    ]);
  },
);
