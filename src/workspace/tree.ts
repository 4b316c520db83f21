import { crc32 } from "node:zlib";
import { z } from "zod";
import { type Ref, refTo } from "../core/kernel/ref.js";
import { Tree, type TreeRef } from "../core/step/tree.js";
import type { Blobs } from "../store/blobs.js";

const maxWholeEntries = 24;
const meanPartEntries = 12;

/** Every write makes a new tree, so a large one is stored in parts that its versions share. */
const StoredTree = z.union([z.object({ parts: z.array(refTo<Tree>()) }), Tree]);
const Part = z.compile(Tree);

/** Equal trees get equal references. A part's end depends on its last path alone, so a new file moves no other part. */
export function addTree(blobs: Blobs, tree: Tree): Ref<Tree> {
  if (tree.length <= maxWholeEntries) return blobs.add(tree);
  const ends = tree.flatMap(({ path }, i) =>
    i === tree.length - 1 || crc32(path) % meanPartEntries === 0 ? [i + 1] : [],
  );
  const parts = ends.map((end, i) => blobs.add(tree.slice(ends[i - 1] ?? 0, end)));
  return blobs.add<unknown>({ parts }) as Ref<Tree>;
}

export async function readTree(blobs: Blobs, ref: TreeRef): Promise<Tree> {
  if (ref === null) return [];
  const stored = await blobs.read(ref, StoredTree);
  if (Array.isArray(stored)) return stored;
  return (await Promise.all(stored.parts.map((part) => blobs.read(part, Part)))).flat();
}

/** The parts that a stored tree's blob refers to. None if the tree is stored whole. */
export function partsOf(value: unknown): Ref<Tree>[] {
  const stored = StoredTree.parse(value);
  return Array.isArray(stored) ? [] : stored.parts;
}
