import { existsSync } from "node:fs";
import { mkdir, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { threadFolder } from "../workspace.js";
import { git, makeBare } from "./git.js";
import type { Base } from "./mirror.js";

/**
 * A git folder for commands to read: the base commit, its history and the tags, with no remote and no hook.
 * Git on the host works in it only while it is new, before any command has seen it.
 */
export class History {
  readonly folder: string;
  #shown = "";

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Gives the folders that a command must be able to read. */
  async show({ mirror, commit, isApart }: Base): Promise<string[]> {
    const objects = await realpath(join(mirror.gitFolder, "objects"));
    const tags = await mirror.tags();
    const ends = join(mirror.gitFolder, "shallow");
    const shallow = existsSync(ends) ? await readFile(ends, "utf8") : "";
    const wanted = commit + tags + shallow;
    if (this.#shown === wanted) return [this.folder, objects];

    await rm(this.folder, { recursive: true, force: true });
    await makeBare(this.folder);
    await mkdir(join(this.folder, "info"));
    const contents = {
      HEAD: `${commit}\n`,
      config: "[core]\n\trepositoryformatversion = 0\n\tbare = false\n",
      "packed-refs": tags,
      "objects/info/alternates": `${objects}\n`,
      "info/exclude": `/${threadFolder}/\n`,
      ...(shallow && { shallow }),
    };
    for (const [path, content] of Object.entries(contents)) await writeFile(join(this.folder, path), content);
    if (isApart) {
      // Only this commit's own objects, since those beside them can be of a fork that nobody has approved.
      await mkdir(join(this.folder, "objects/pack"));
      const own = await git(mirror.gitFolder, ["rev-list", "--objects", commit, "--not", "--all"]);
      await git(mirror.gitFolder, ["pack-objects", "--quiet", join(this.folder, "objects/pack/pack")], {
        input: own,
      });
    }
    await git(this.folder, ["read-tree", commit]);
    this.#shown = wanted;
    return [this.folder, objects];
  }
}
