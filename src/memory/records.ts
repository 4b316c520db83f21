import type { z } from "zod";
import type { Commit, Store } from "../store/store.js";

/** A record that is not there has version 0, which is what a commit that makes it must name. */
export async function readRecord<T>(
  store: Store,
  key: string,
  schema: z.ZodType<T>,
): Promise<{ key: string; version: number; value: T | null }> {
  const stored = await store.get(key);
  return { key, version: stored?.version ?? 0, value: stored ? schema.parse(stored.value) : null };
}

export function together(commits: Commit[]): Commit {
  return {
    records: commits.flatMap(({ records = [] }) => records),
    indexes: commits.flatMap(({ indexes = [] }) => indexes),
  };
}
