import { lutimes, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { copyContents, eachInTurns, filesHolding } from "./disk.js";

/** What a setup command made, without the repository's own files. Nothing writes to it again. */
export interface Installation {
  folder: string;
  begunAt: Date;
  /** Text files that name `folder`, as the scripts and editable packages of a Python environment do. */
  pathBound: string[];
}

export async function installationIn(folder: string, begunAt: Date): Promise<Installation> {
  return { folder, begunAt, pathBound: await filesHolding(folder, folder) };
}

/** Makes a copy's folder as if setup had run there, so that what it installed loads that copy's sources. */
export async function installInto(to: string, { folder, pathBound }: Installation): Promise<void> {
  await copyContents(folder, to);
  const bytesOf = (text: string): string => Buffer.from(text).toString("latin1");
  await eachInTurns(pathBound, async (path) => {
    const text = await readFile(join(to, path), "latin1");
    const moved = text.replaceAll(bytesOf(folder), () => bytesOf(to));
    // A read-only file keeps the old name, which commands can still read.
    await writeFile(join(to, path), moved, "latin1").catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EACCES") throw error;
    });
  });
}

/** Makes the manifests look older than the installation, or a Makefile's `node_modules: package.json` would install again, with no network. */
export async function backdate(to: string, manifests: string[], { begunAt }: Installation): Promise<void> {
  await eachInTurns(manifests, (path) => lutimes(join(to, path), begunAt, begunAt));
}

/** A Python package of the repository that was installed by copying. Tests would import the base, and pass. */
export async function frozenPackage({ folder, pathBound }: Installation): Promise<string | null> {
  for (const path of pathBound.filter((file) => file.endsWith(".dist-info/direct_url.json"))) {
    const origin = await readFile(join(folder, path), "utf8");
    if (origin.includes('"dir_info"') && !/"editable":\s*true/.test(origin))
      return basename(join(path, ".."), ".dist-info");
  }
  return null;
}
