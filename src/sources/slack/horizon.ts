import { z } from "zod";
import type { RecordChange, Store } from "../../store/store.js";

/** The horizon is the timestamp of the newest message whose key has expired from the inbox. */
const horizonKey = "inbox/horizon";

/** True of a message so old that its key may have expired, which therefore counts as a repeat. */
export async function isPastHorizon(store: Store, ts: string): Promise<boolean> {
  return Number(ts) <= z.number().parse((await store.get(horizonKey))?.value ?? 0);
}

export async function advanceHorizon(store: Store, expiringKeys: string[]): Promise<RecordChange[]> {
  const horizon = await store.get(horizonKey);
  const times = expiringKeys.map((key) => Number(/^message\/.*\/([\d.]+)$/.exec(key)?.[1] ?? 0));
  const value = Math.max(z.number().parse(horizon?.value ?? 0), ...times);
  return [{ op: "put", key: horizonKey, version: horizon?.version ?? 0, value }];
}
