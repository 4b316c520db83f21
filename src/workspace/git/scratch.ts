import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { borrowObjects, makeBare } from "./git.js";
import type { Base } from "./mirror.js";

/** Lends a repository that can read the mirror. What a task adds goes with it, and never reaches the mirror. */
export async function withScratch<T>(
  folder: string,
  base: Base | null,
  use: (gitFolder: string) => Promise<T>,
): Promise<T> {
  const gitFolder = await mkdtemp(join(folder, "git-"));
  try {
    await makeBare(gitFolder);
    if (base) {
      await borrowObjects(gitFolder, base.mirror.gitFolder);
      const shallow = join(base.mirror.gitFolder, "shallow");
      if (existsSync(shallow)) await copyFile(shallow, join(gitFolder, "shallow"));
    }
    return await use(gitFolder);
  } finally {
    await rm(gitFolder, { recursive: true, force: true });
  }
}
