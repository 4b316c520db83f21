import { expect, test } from "vitest";
import { SentRecord } from "../../src/slack/sender/record.js";
import { sender } from "../../src/store/migrations/format-2/sender.js";
import { applyStep } from "../../src/store/migrations/step.js";
import { temporaryStore } from "../support/store.js";

test("a post whose outcome was unknown at the upgrade is still looked for", async () => {
  const post = {
    key: "7",
    stamp: "final",
    hash: "h",
    place: { channel: "C1", thread: "1.0" },
    fileIds: [],
    sinceMs: 5,
  };
  const value = { flight: post, doubts: [{ flight: post, atMs: 9 }] };
  applyStep(sender, { key: "sent/t1", value, trail: [], blobs: new Map(), indexes: [] });
  const store = await temporaryStore();
  await store.commit({ records: [{ op: "put", key: "sent/t1", version: 0, value }] });

  expect((await SentRecord.load(store, "t1")).value).toMatchObject({
    pending: post,
    duplicateChecks: [{ pending: post, atMs: 9 }],
  });
});
