import type { Logger } from "pino";
import { SetupError } from "../../core/setup-error.js";
import { saveMissing } from "../blobs.js";
import { blobKey, formatVersion, type RecordChange, type Store } from "../store.js";
import { steps } from "./format-2/steps.js";
import { applyStep, type Json, type OldRecord } from "./step.js";

/** The keys of the records that are still in the old format. It is filled as the format is raised. */
export const unmigratedIndex = "migration/pending";

/** Format 1's blobs, which a store sets aside unchanged until their owner has been migrated. */
export interface Format1Blobs {
  keysOf(owner: string): Promise<string[]>;
  /** The JSON of `{ value }`. */
  read(key: string): Promise<string | undefined>;
  drop(owner: string): Promise<void>;
  /** Removes whatever is left, and with it the mark that a migration is under way. */
  finish(): Promise<void>;
}

const reportEvery = 1000;

/**
 * Takes each record through the steps. The commit that stores it also takes it off the list, so a run
 * that is killed resumes, no record is migrated twice, and replicas may run this at the same time.
 */
export async function migrate(store: Store, old: Format1Blobs, logger?: Logger): Promise<void> {
  logger?.info({ format: formatVersion }, "Migrating the stored data");
  for (let done = 1; ; done++) {
    const key = await firstUnmigrated(store);
    if (key === undefined) break;
    await migrateRecord(store, old, key).catch((error: unknown) => {
      throw new SetupError(
        `Migrating the stored data stopped at ${key} (${String(error)}): nothing is lost, so see that the store is running and has room, and start Tiller again.`,
        { cause: error },
      );
    });
    if (done % reportEvery === 0) logger?.info({ records: done }, "Still migrating");
  }
  await old.finish();
  logger?.info({ format: formatVersion }, "Migrated the stored data");
}

async function firstUnmigrated(store: Store): Promise<string | undefined> {
  return (await store.range(unmigratedIndex, { limit: 1 }))[0]?.member;
}

async function migrateRecord(store: Store, old: Format1Blobs, key: string): Promise<void> {
  const [stored, trail] = await Promise.all([store.get(key), store.events(key)]);
  const blobs = await copyFilesAndReadRest(store, old, key);
  // If another replica has done it meanwhile, what was read above may be new or incomplete.
  if ((await firstUnmigrated(store)) !== key) return;

  const record: OldRecord = { key, value: stored?.value, trail, blobs, indexes: [] };
  if (stored) for (const step of steps) applyStep(step, record);
  await saveMissing(
    store,
    [...blobs].map(([name, value]) => ({
      key: blobKey(key, name),
      value,
      size: JSON.stringify(value).length,
    })),
  );
  const committed = await store.commit({
    records: await changesOf(store, record, key, stored?.version ?? 0),
    indexes: [...record.indexes, { index: unmigratedIndex, member: key, score: null }],
  });
  if (committed && blobs.size > 0) await old.drop(key);
}

/** Files go straight across, one at a time, since a task's may not fit in memory together. */
async function copyFilesAndReadRest(
  store: Store,
  old: Format1Blobs,
  owner: string,
): Promise<Map<string, Json>> {
  const rest = new Map<string, Json>();
  for (const key of await old.keysOf(owner)) {
    const text = await old.read(key);
    if (text === undefined) continue;
    const { value }: Json = JSON.parse(text);
    const fields = typeof value === "object" ? Object.keys(value ?? {}).join() : "";
    if (fields === "text") await saveMissing(store, [{ key, value, size: text.length }]);
    else if (fields === "base64")
      await saveMissing(store, [{ key, value: Buffer.from(value.base64, "base64"), size: text.length }]);
    else rest.set(key.slice(owner.length + 1), value);
  }
  return rest;
}

async function changesOf(
  store: Store,
  record: OldRecord,
  oldKey: string,
  version: number,
): Promise<RecordChange[]> {
  const { key, value, trail: events } = record;
  const removal: RecordChange = { op: "delete", key: oldKey, version };
  if (value === undefined) return [removal];
  if (key === oldKey) return [{ op: "put", key, version, value, events, replacesEvents: true }];
  // Without this, a taken key would fail the commit for ever.
  if ((await store.get(key)) && (await store.get(oldKey)))
    throw new Error(`A step moved it to ${key}, which is taken.`);
  return [removal, { op: "put", key, version: 0, value, events }];
}
