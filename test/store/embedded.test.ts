import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import Database from "libsql";
import { describe, expect, it, onTestFinished } from "vitest";
import { SetupError } from "../../src/core/setup-error.js";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";
import { formatVersion, StoreUnavailable } from "../../src/store/store.js";
import { filesHolding, temporaryFolder, temporaryStore } from "../support/store.js";
import { put, storeContract } from "./contract.js";

/** Another process, which commits without end and prints each version that was acknowledged. */
async function startWriter(folder: string) {
  const script = `
    const { openEmbeddedStore } = await import("${new URL("../../dist/store/embedded/store.js", import.meta.url).href}");
    const store = await openEmbeddedStore(process.argv[1]);
    for (let version = (await store.get("count"))?.version ?? 0; ; version++) {
      await store.commit({
        records: [{ op: "put", key: "count", version, value: version + 1, events: [version + 1] }],
        blobs: [{ owner: "count", name: "last", value: version + 1 }],
      });
      await new Promise((written) => process.stdout.write(version + 1 + "\\n", () => setImmediate(written)));
    }`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, folder], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const writer = {
    acknowledged: 0,
    async kill() {
      child.kill("SIGKILL");
      await closed;
    },
  };
  onTestFinished(() => writer.kill());
  createInterface(child.stdout).on("line", (line) => (writer.acknowledged = Number(line)));
  await expect.poll(() => writer.acknowledged).toBeGreaterThan(0);
  return writer;
}

describe("the embedded store", () => {
  storeContract(temporaryStore);

  it("keeps every acknowledged commit whole through kill -9, and opens again at once", async () => {
    const folder = temporaryFolder();
    for (let kills = 0; kills < 3; kills++) {
      const writer = await startWriter(folder);
      await writer.kill();
      const store = await openEmbeddedStore(folder);
      const version = (await store.get("count"))?.version ?? 0;
      expect(version).toBeGreaterThanOrEqual(writer.acknowledged);
      expect(await store.events("count")).toHaveLength(version);
      expect(await store.blobs.get("count/last")).toBe(version);
      await store.close();
    }
  });

  it("refuses a second writer, and lets a reader follow the first", async () => {
    const folder = join(temporaryFolder(), "100% odd?#name");
    await startWriter(folder);
    const second = openEmbeddedStore(folder);
    await expect(second).rejects.toThrow(SetupError);
    await expect(second).rejects.toThrow(/already running.*TILLER_DATA_DIR/);

    const reader = await openEmbeddedStore(folder, { readOnly: true });
    const seen = (await reader.get("count"))?.version ?? Infinity;
    await expect.poll(async () => (await reader.get("count"))?.version).toBeGreaterThan(seen);
    await reader.close();
  });

  it("does not let a reader write", async () => {
    const folder = temporaryFolder();
    await (await openEmbeddedStore(folder)).close();
    const reader = await openEmbeddedStore(folder, { readOnly: true });
    await expect(reader.commit({ records: [put("a", 0, 1)] })).rejects.toThrow(StoreUnavailable);
    expect(await reader.get("a")).toBeUndefined();
    await reader.close();
  });

  it("rolls back a commit that fails half way, and takes the next", async () => {
    const folder = temporaryFolder();
    const store = await openEmbeddedStore(folder);
    onTestFinished(() => store.close());
    const db = new Database(join(folder, "tiller.db"));
    db.exec("CREATE TRIGGER fault BEFORE INSERT ON entries BEGIN SELECT raise(ABORT, 'fault'); END");
    const commit = {
      records: [put("a", 0, 1, ["event"])],
      indexes: [{ index: "list", member: "a", score: 1 }],
    };
    await expect(store.commit(commit)).rejects.toThrow(StoreUnavailable);
    expect(await store.get("a")).toBeUndefined();

    db.exec("DROP TRIGGER fault");
    db.close();
    expect(await store.commit(commit)).toBe(true);
    expect(await store.events("a")).toEqual(["event"]);
  });

  it("takes deleted text out of its files, beside a reader", async () => {
    const folder = temporaryFolder();
    const store = await openEmbeddedStore(folder);
    const reader = await openEmbeddedStore(folder, { readOnly: true });
    onTestFinished(() => reader.close().then(() => store.close()));
    for (let version = 0; version < 20; version++) {
      const text = "a secret ".repeat(100 * version + 1);
      await store.commit({ records: [put("a", version, text, [text]), put(`b${version}`, 0, "kept")] });
      await store.blobs.set(`a/${version}`, "a secret");
    }
    expect(await reader.get("a")).toBeDefined();
    await store.commit({ records: [{ op: "delete", key: "a", version: 20 }] });
    expect(filesHolding(folder, "a secret")).not.toEqual([]);
    expect(await store.scrub()).toBe("done");
    expect(filesHolding(folder, "a secret")).toEqual([]);
    expect(filesHolding(folder, "kept")).toEqual(["tiller.db"]);
  });

  it("tells a reader that there is no data yet, and creates none", async () => {
    const folder = join(temporaryFolder(), "data");
    await expect(openEmbeddedStore(folder, { readOnly: true })).rejects.toThrow(/no data.*TILLER_DATA_DIR/);
    expect(existsSync(folder)).toBe(false);
  });

  it("keeps its folder private", async () => {
    const folder = join(temporaryFolder(), "data");
    await (await openEmbeddedStore(folder)).close();
    expect(statSync(folder).mode & 0o777).toBe(0o700);
  });

  it.each([false, true])("refuses a newer format untouched (read-only: %s)", async (readOnly) => {
    const folder = temporaryFolder();
    const path = join(folder, "tiller.db");
    const db = new Database(path);
    db.exec(`PRAGMA user_version = ${formatVersion + 1}`);
    db.close();
    const before = readFileSync(path);
    await expect(openEmbeddedStore(folder, { readOnly })).rejects.toThrow(/upgrade Tiller/);
    expect(readFileSync(path)).toEqual(before);
  });

  it("names the setting when the data is damaged or the folder is a file", async () => {
    const folder = temporaryFolder();
    const path = join(folder, "tiller.db");
    writeFileSync(path, "not a database ".repeat(100));
    await expect(openEmbeddedStore(folder)).rejects.toThrow(/cannot be opened.*TILLER_DATA_DIR/);
    await expect(openEmbeddedStore(path)).rejects.toThrow(/cannot be opened.*TILLER_DATA_DIR/);
  });
});
