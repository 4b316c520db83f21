import { rm, symlink, writeFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { foldersAbove } from "../paths.js";
import { realFolder } from "./disk.js";

/** Files that one run has in place of the tree's. They are in no blob, and are never delivered. */
export type Overrides = ({ path: string; text: string } | { path: string; linkTo: string })[];

export async function applyOverrides(folder: string, overrides: Overrides): Promise<void> {
  for (const override of overrides) {
    const { path } = override;
    for (const above of foldersAbove(path)) await realFolder(join(folder, above));
    await rm(join(folder, path), { recursive: true, force: true });
    if ("text" in override) await writeFile(join(folder, path), override.text, { flag: "wx" });
    else await symlink(posix.relative(posix.dirname(`/${path}`), `/${override.linkTo}`), join(folder, path));
  }
}
