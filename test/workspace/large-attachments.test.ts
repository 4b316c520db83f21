import { expect, test, vi } from "vitest";
import { signal, startTask } from "./task.js";

async function taskWithLargeFiles() {
  const task = await startTask();
  const { blobs, threadFiles } = task.workspace;
  for (const name of ["a", "b", "c"]) {
    const text = `${"x".repeat(9 * 2 ** 20)}\n${`row of ${name}\n`.repeat(60)}last of ${name}\n`;
    threadFiles[`${name}.csv`] = await blobs.storeBytes(Buffer.from(text));
  }
  return task;
}

test("large attachments are loaded one at a time", async () => {
  const { workspaces, workspace } = await taskWithLargeFiles();
  const { files } = await workspaces.checkOut(workspace, null);
  const listed = files.paths().map((path) => ({ path, version: files.version(path)! }));
  const reads = vi.spyOn(workspace.blobs, "readBytes");
  const readsAtEachBatch = [];
  for await (const _ of files.contents(listed)) readsAtEachBatch.push(reads.mock.calls.length);
  expect(readsAtEachBatch).toEqual([1, 2, 3, 4]);
});

test("a search goes through them in turn, and stops once it has enough", async () => {
  const task = await taskWithLargeFiles();
  const search = async (pattern: string) =>
    (await task.batch([["search", { pattern, path: "." }]], {}, signal)).results[0]?.output;
  expect(await search("^last of [ac]")).toBe("_thread/a.csv:62:last of a\n_thread/c.csv:62:last of c");

  const reads = vi.spyOn(task.workspace.blobs, "readBytes");
  expect(await search("^row")).toMatch(/b\.csv:41:row of b\n\[There may be more/);
  expect(reads).toHaveBeenCalledTimes(2);
});
