import { copyFile, readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { dependencyLists } from "../checks/install.js";
import { readJson } from "../checks/scripts.js";
import type { FileSet } from "../file-set.js";
import { foldersAbove } from "../paths.js";
import type { Copy } from "./copy.js";
import { realFolder, removePath } from "./disk.js";
import type { Installed } from "./installation.js";
import { parentOf } from "./scan.js";

// Pnpm and Yarn install a `file:` dependency by copying it, and pnpm an injected workspace package too.
// Left as setup made it, such a copy would have tests import the base, and pass.

export interface CopiedPackage {
  /** The repository's folder. */
  from: string;
  /** Its copy, in some node_modules. */
  to: string;
  /** The package's files at setup, by their paths inside it, and whether each was copied. */
  files: Map<string, boolean>;
}

const installedManifest = /(^|\/)node_modules\/(@[^/]+\/)?[^/]+\/package\.json$/;
const pnpmLocalPackage = /(^|\/|@)file\+/;
const localSource = /^(?:file:|(?=\.\.?(?:\/|$)))(.*)/;

export async function copiedPackages(
  files: FileSet,
  { folder, listing }: Installed,
): Promise<CopiedPackage[]> {
  const installed = [...listing].flatMap(([path, { kind }]) =>
    kind === "file" && installedManifest.test(path) ? path : [],
  );
  if (installed.length === 0) return [];
  const { byManifest, dependedOn } = await ownPackages(files);
  const copied: CopiedPackage[] = [];
  for (const path of installed) {
    // A published version can have the same manifest, so something must say that it came from a folder.
    const isLocal = pnpmLocalPackage.test(path);
    if (!isLocal && dependedOn.size === 0) continue;
    const manifest = await readFile(join(folder, path), "utf8")
      .then((text) => JSON.stringify(JSON.parse(text)))
      .catch(() => "");
    const from = byManifest.get(manifest)?.find((own) => isLocal || dependedOn.has(own));
    if (from === undefined) continue;
    const to = parentOf(path);
    const inside = pathsInside(files, from).map((inner) => [inner, listing.has(`${to}/${inner}`)] as const);
    copied.push({ from, to, files: new Map(inside) });
  }
  return copied;
}

/** Gives each copy the files that its package has now, but for those that the installer left out. */
export async function refreshPackages(copy: Copy, files: FileSet, packages: CopiedPackage[]): Promise<void> {
  if (packages.length === 0) return;
  for (const { from, to, files: atSetup } of packages) {
    for (const inner of new Set([...atSetup.keys(), ...pathsInside(files, from)])) {
      if (atSetup.get(inner) === false) continue;
      const [source, target] = [posix.join(from, inner), `${to}/${inner}`];
      if (copy.kindOf(source) === "link") continue;
      if (copy.kindOf(source) !== "file") {
        if (copy.kindOf(target) === "file") await removePath(join(copy.folder, target));
        continue;
      }
      for (const above of foldersAbove(target)) await realFolder(join(copy.folder, above));
      await removePath(join(copy.folder, target));
      await copyFile(join(copy.folder, source), join(copy.folder, target));
    }
  }
  await copy.look();
}

/** The folders that have a package.json, by its content, and those that some manifest depends on by path. */
async function ownPackages(
  files: FileSet,
): Promise<{ byManifest: Map<string, string[]>; dependedOn: Set<string> }> {
  const byManifest = new Map<string, string[]>();
  const dependedOn = new Set<string>();
  for (const path of files.paths().filter((one) => posix.basename(one) === "package.json")) {
    const manifest = await readJson(files, path);
    const [key, folder] = [JSON.stringify(manifest), parentOf(path)];
    byManifest.set(key, [...(byManifest.get(key) ?? []), folder]);
    for (const source of dependencyLists.flatMap((list) => Object.values(manifest[list] ?? {}))) {
      const local = localSource.exec(String(source))?.[1];
      if (local !== undefined) dependedOn.add(parentOf(posix.join(folder, local, "package.json")));
    }
  }
  return { byManifest, dependedOn };
}

function pathsInside(files: FileSet, folder: string): string[] {
  return files.paths(folder).map((path) => (folder === "" ? path : path.slice(folder.length + 1)));
}
