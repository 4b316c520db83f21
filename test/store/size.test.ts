import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { Blobs } from "../../src/store/blobs.js";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";
import { temporaryFolder } from "../support/store.js";

/** Real source, since made-up text compresses too well or too badly. */
function sourceLines(bytes: number) {
  const folder = join(import.meta.dirname, "../../src");
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    name.endsWith(".ts"),
  );
  const source = Buffer.concat(names.toSorted().map((name) => readFileSync(join(folder, name))));
  return source.subarray(0, bytes).toString().split("\n");
}

it("stores 60 one-line edits of a 200 KB file in under 5 MB", async ({ annotate }) => {
  const folder = temporaryFolder();
  const store = await openEmbeddedStore(folder);
  const lines = sourceLines(200_000);
  for (let edit = 0; edit < 60; edit++) {
    lines[edit * 50] = `// Edit ${edit}`;
    const blobs = new Blobs(store, "task");
    blobs.addBytes(Buffer.from(lines.join("\n")));
    await blobs.save();
  }
  await store.close();
  const { size } = statSync(join(folder, "tiller.db"));
  await annotate(`${size} bytes`);
  expect(size).toBeLessThan(5_000_000);
});
