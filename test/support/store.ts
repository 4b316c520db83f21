import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openEmbeddedStore } from "../../src/store/embedded/store.js";

/** Call inside a test. The folder is removed when the test ends. */
export function temporaryFolder(atEnd: (cleanUp: () => void) => void = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-store-"));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Call inside a test. The store is closed and removed when the test ends. */
export async function temporaryStore() {
  const store = await openEmbeddedStore(temporaryFolder());
  onTestFinished(() => store.close());
  return store;
}

/** The files under a folder whose bytes include the text. */
export function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => {
    const path = join(folder, name);
    return statSync(path).isFile() && readFileSync(path).includes(text);
  });
}
