import { expect, it, onTestFinished } from "vitest";
import { recall, remember } from "../../src/memory/cache.js";
import { taskKey } from "../../src/runtime/task-keys.js";
import { Blobs } from "../../src/store/blobs.js";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";
import { addTree, readTree } from "../../src/workspace/tree.js";
import { temporaryFolder } from "../support/store.js";

async function storedTree(files: number) {
  const store = await openEmbeddedStore(temporaryFolder());
  onTestFinished(() => store.close());
  const blobsOf = (task: string) => new Blobs(store, taskKey(task));
  const blobs = blobsOf("a");
  const tree = Array.from({ length: files }, (_, i) => ({
    path: `src/${1000 + i}.js`,
    blob: blobs.addBytes(Buffer.from(`file ${i}`)),
    kind: "code" as const,
    executable: false,
  }));
  const ref = addTree(blobs, tree);
  await blobs.save();
  return { store, blobsOf, tree, ref };
}

it.for([1, 24, 25, 300])("reads back a tree of %i files, under the same reference", async (files) => {
  const { blobsOf, tree, ref } = await storedTree(files);
  const read = await readTree(blobsOf("a"), ref);
  expect(read).toEqual(tree);
  expect(addTree(blobsOf("b"), read)).toBe(ref);
});

it("stores little of a large tree again when a file is added", async () => {
  const { store, blobsOf, tree, ref } = await storedTree(300);
  const blobs = blobsOf("a");
  const next = (await readTree(blobs, ref)).toSpliced(100, 0, { ...tree[0]!, path: "src/1099a.js" });
  const nextRef = addTree(blobs, next);
  const added = await store.blobs.getMany(await blobs.save());
  expect(JSON.stringify(added).length).toBeLessThan(JSON.stringify(tree).length / 4);

  await blobs.save();
  expect(await readTree(blobsOf("a"), nextRef)).toEqual(next);
});

it("gives a task that reuses a large tree its own copy of every part and file", async () => {
  const { store, blobsOf, tree, ref } = await storedTree(100);
  await store.commit(
    await remember(store, "C1", new Map([["key", { task: "a", tree: ref, summary: null, score: 90 }]])),
  );
  const blobs = blobsOf("b");
  expect(await recall(store, { channel: { id: "C1" } } as never, "key", blobs)).toMatchObject({ tree: ref });

  await blobs.save();
  expect(await readTree(blobsOf("b"), ref)).toEqual(tree);
  expect(String(await blobsOf("b").readBytes(tree[99]!.blob))).toBe("file 99");
});
