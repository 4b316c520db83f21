import { expect, it, vi } from "vitest";
import type { TranscriptRef } from "../../src/core/kernel/ref.js";
import { appendTo, openTranscript, readTranscript } from "../../src/jobs/agent/transcript.js";
import type { Turn } from "../../src/models/model.js";
import { Blobs } from "../../src/store/blobs.js";
import { temporaryStore } from "../support/store.js";

const opening = { model: "model", system: "system", tools: [], lessons: [] };
const turns = Array.from(
  { length: 160 },
  (_, at): Turn => ({ from: "user", parts: [{ type: "text", text: `${at}` }] }),
);

it("reads nothing twice over 80 model turns, and elsewhere reads the transcript in a few batches", async () => {
  const store = await temporaryStore();
  const get = store.blobs.get.bind(store.blobs);
  const counts = { reads: 0, batches: 0 };
  let waiting = 0;
  vi.spyOn(store.blobs, "get").mockImplementation(async (key: string | string[]) => {
    counts.reads++;
    if (waiting++ === 0) counts.batches++;
    return get(key as string).finally(() => waiting--);
  });

  const recent = new Map<string, string>();
  let ref: TranscriptRef | undefined;
  for (const turn of turns) {
    const blobs = new Blobs(store, "task", recent);
    const transcript = ref ? await readTranscript(blobs, ref) : openTranscript(blobs, opening);
    ref = appendTo(blobs, transcript.ref, turn);
    await blobs.save();
  }
  expect(counts.reads).toBeLessThanOrEqual(160);

  Object.assign(counts, { reads: 0, batches: 0 });
  const read = await readTranscript(new Blobs(store, "task"), ref!);
  expect(read).toMatchObject({ ...opening, ref, turns });
  expect(counts).toEqual({ reads: 161, batches: expect.toSatisfy((batches: number) => batches <= 20) });
});

it("keeps the order of turns that were added without reading the rest", async () => {
  const store = await temporaryStore();
  let blobs = new Blobs(store, "task");
  let { ref } = openTranscript(blobs, opening);
  for (const [at, turn] of turns.slice(0, 30).entries()) {
    if ([1, 2, 7, 26].includes(at)) blobs = new Blobs(store, "task");
    ref = appendTo(blobs, ref, turn);
    await blobs.save();
  }
  expect((await readTranscript(new Blobs(store, "task"), ref)).turns).toEqual(turns.slice(0, 30));
});
