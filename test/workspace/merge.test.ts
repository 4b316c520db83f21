import { expect, it } from "vitest";
import type { FileKind } from "../../src/core/step/tree.js";
import { type Call, edit, remove, startTask, write } from "./task.js";

async function merged(ourCalls: Call[], theirCalls: Call[], writes: FileKind = "code") {
  const task = await startTask();
  const { tree: base } = await task.batch([write("a", "1\n2\n3\n4\n5\n"), write("b", "b\n")]);
  const { tree: ours } = await task.batch(ourCalls, { tree: base, writes });
  const { tree: theirs } = await task.batch(theirCalls, { tree: base });
  const { tree, conflicts } = await task.workspaces.merge(task.workspace, { base, ours, theirs });
  task.tree = tree;
  return { ...task, conflicts };
}

it("joins changes to different files, different lines, and equal changes", async () => {
  const task = await merged(
    [edit("a", "1", "one"), write("c", "c"), write("e", "e")],
    [edit("a", "5", "five"), remove("b"), write("d", "d"), write("e", "e")],
  );
  expect(task.conflicts).toEqual([]);
  expect(await task.text("a")).toBe("one\n2\n3\n4\nfive\n");
  expect(await task.changes()).toEqual(["a", "c", "d", "e"].map((path) => `added code ${path}`));
});

it("marks a conflict as git does", async () => {
  const task = await merged([edit("a", "3", "x")], [edit("a", "3", "y")]);
  expect(task.conflicts).toEqual(["a"]);
  expect(await task.text("a")).toBe("1\n2\n<<<<<<< ours\nx\n=======\ny\n>>>>>>> theirs\n4\n5\n");
});

it("reports conflicts that cannot carry markers, and keeps a whole file for each", async () => {
  const task = await merged(
    [remove("b"), write("c", "file"), write("d", "\0ours")],
    [write("b", "changed"), write("c/inner", "inner"), write("d", "\0theirs")],
  );
  expect(task.conflicts).toEqual(["b", "c~conflict", "d"]);
  const texts = await Promise.all(["b", "c~conflict", "c/inner", "d"].map(task.text));
  expect(texts).toEqual(["changed", "file", "inner", "\0ours"]);
});

it("leaves the tester's file whole in a conflict, and gives the coder one that it may change", async () => {
  const task = await merged([write("a.test.js", "tester\n")], [write("a.test.js", "coder\n")], "test");
  expect(task.conflicts).toEqual(["a.test.js~conflict"]);
  expect(await Promise.all(["a.test.js", ...task.conflicts].map(task.text))).toEqual(["tester\n", "coder\n"]);
  expect(await task.call(remove("a.test.js~conflict"))).toMatchObject({ failed: false });
});
