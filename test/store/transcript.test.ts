import { expect, it, vi } from "vitest";
import type { TranscriptRef } from "../../src/core/kernel/ref.js";
import type { Turn } from "../../src/models/model.js";
import { Blobs } from "../../src/store/blobs.js";
import { temporaryStore } from "../support/store.js";

/** The module as a process has it that has seen no transcript yet. */
function freshProcess() {
  vi.resetModules();
  return import("../../src/jobs/agent/transcript.js");
}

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

  const here = await freshProcess();
  let ref: TranscriptRef | undefined;
  for (const turn of turns) {
    const blobs = new Blobs(store, "task");
    const transcript = ref ? await here.readTranscript(blobs, ref) : here.openTranscript(blobs, opening);
    ref = here.appendTo(blobs, transcript.ref, turn);
    await blobs.save();
  }
  expect(counts.reads).toBe(0);

  const read = await (await freshProcess()).readTranscript(new Blobs(store, "task"), ref!);
  expect(read).toMatchObject({ ...opening, ref, turns });
  expect(counts).toEqual({ reads: 161, batches: expect.toSatisfy((batches: number) => batches <= 20) });
});

it("keeps the order of turns that were added by processes which had not read the rest", async () => {
  const blobs = new Blobs(await temporaryStore(), "task");
  let module = await freshProcess();
  let { ref } = module.openTranscript(blobs, opening);
  for (const [at, turn] of turns.slice(0, 30).entries()) {
    if ([1, 2, 7, 26].includes(at)) module = await freshProcess();
    ref = module.appendTo(blobs, ref, turn);
  }
  expect((await (await freshProcess()).readTranscript(blobs, ref)).turns).toEqual(turns.slice(0, 30));
});
