import {
  chmodSync,
  constants,
  copyFileSync,
  lutimesSync,
  readFileSync,
  readlinkSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { sure } from "../../core/kernel/decision.js";
import type { CopiedPackage } from "./copied-packages.js";
import { filesHolding } from "./disk.js";
import { type Listing, scan } from "./scan.js";

/** What a setup command left in one of its folders, without the repository's own files. Nothing writes to it again. */
export interface Installed {
  folder: string;
  listing: Listing;
  begunAt: Date;
  /** Text files that name the place where setup ran, as the scripts and editable packages of a Python environment do. */
  pathBound: Set<string>;
}

/** `root` holds both folders, as a copy's does. Package managers keep their caches in `home`. */
export interface Installation {
  root: string;
  work: Installed;
  home: Installed;
  /** The installation that this one ran on top of. */
  below: Installation | null;
  hasCargoBuild: boolean;
  copied: CopiedPackage[];
  /** Files and folders of JavaScript that setup built from the base, and that were removed. */
  removedScripts: string[];
  /** Those that setup built from the base. */
  libraries: string[];
}

export async function installedIn(folder: string, begunAt: Date): Promise<Installed> {
  const { listing } = sure(await scan(folder), "a setup whose folders can be read");
  for (const [path, { kind }] of listing) if (kind === "other") listing.delete(path);
  return {
    folder,
    listing,
    begunAt,
    pathBound: new Set(await filesHolding(folder, [dirname(folder)], "text")),
  };
}

/**
 * Writes one file or link as if setup had run in the copy, so that what it installed loads that copy's sources.
 * Never by a hard link, through which a command could change the original.
 */
export function placeInstalled(
  { folder, listing, pathBound }: Installed,
  path: string,
  target: string,
): void {
  const { kind, mode, modifiedMs } = sure(listing.get(path), "an installed file");
  const source = `${folder}/${path}`;
  const moved = (bytes: Buffer): Buffer => {
    const [from = "", to = ""] = [folder, target.slice(0, -path.length - 1)].map((inner) =>
      Buffer.from(dirname(inner)).toString("latin1"),
    );
    return Buffer.from(
      bytes.toString("latin1").replaceAll(from, () => to),
      "latin1",
    );
  };
  if (kind === "link") symlinkSync(moved(readlinkSync(source, "buffer")), target);
  else if (!pathBound.has(path))
    copyFileSync(source, target, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
  else {
    writeFileSync(target, moved(readFileSync(source)), { flag: "wx" });
    chmodSync(target, mode);
  }
  lutimesSync(target, modifiedMs / 1000, modifiedMs / 1000);
}

/** Compiled programs can name the folder that they were made in, so commands may read these. */
export function rootsOf(installation: Installation | null): string[] {
  return installation ? [installation.root, ...rootsOf(installation.below)] : [];
}

/**
 * Cargo builds a dependency again if its source is at another path, so what setup built is of use only with
 * setup's own registry, which commands can read and not write. The repository's own crates are always built
 * again: cargo goes by modification times, and a copy's sources are written after its setup has ended.
 */
export function cargoSettings(installation: Installation | null): Record<string, string> {
  return installation?.hasCargoBuild ? { CARGO_HOME: join(installation.home.folder, ".cargo") } : {};
}

/** A Python package of the repository that was installed by copying. Tests would import the base, and pass. */
export async function frozenPackage({ work, home }: Installation): Promise<string | null> {
  for (const { folder, pathBound } of [work, home]) {
    for (const path of [...pathBound].filter((file) => file.endsWith(".dist-info/direct_url.json"))) {
      const origin = await readFile(join(folder, path), "utf8");
      if (origin.includes('"dir_info"') && !/"editable":\s*true/.test(origin))
        return basename(dirname(path), ".dist-info");
    }
  }
  return null;
}
