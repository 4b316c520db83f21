import { join, posix } from "node:path";
import type { FileSet } from "../file-set.js";
import { foldersAbove, isDependency, isWithin } from "../paths.js";
import type { Copy } from "./copy.js";
import { removePath } from "./disk.js";
import type { Installation, Installed } from "./installation.js";
import { parentOf } from "./scan.js";

// Setup never sees a task's sources, so what it compiles is the base's code. A test that loaded it would pass
// on a broken change. Without it, the test fails until a check builds the change.

const javaScript = /\.[cm]?js$/;
const library = /\.(so|dylib|node|wasm)$/;
const librarySource = /\.(c|cc|cpp|cxx|h|hh|hpp|pyx|pxd|rs|go|zig|f90)$/;
/** Where setup puts other people's code. */
const downloaded = /(^|\/)(\.|(vendor|bower_components|site-packages)\/)/;

type Setup = Pick<Installation, "work" | "hasCargoBuild" | "copied">;

/**
 * Takes compiled JavaScript out of an installation, as npm's `prepare` script leaves it. Nearly every change to
 * such a package would outdate it. Gives the files and folders that went.
 */
export async function removeBuiltScripts(setup: Setup, files: FileSet): Promise<string[]> {
  const { work } = setup;
  const outputOf = (path: string): string =>
    foldersAbove(path).find((folder) => !files.base?.folders.has(folder)) ?? path;
  const isInPackage = (path: string): boolean =>
    ["", ...foldersAbove(path)].some((folder) => files.version(posix.join(folder, "package.json")));
  const outputs = [...new Set(builtFiles(setup, javaScript).filter(isInPackage).map(outputOf))].filter(
    (output) => !work.listing.has(`${output}/pyvenv.cfg`),
  );
  if (outputs.length === 0) return [];
  // With its record of the last build, TypeScript would not write the missing files again.
  const records = [...work.listing.keys()].filter((path) => path.endsWith(".tsbuildinfo"));
  await remove(work, new Set([...withCopies(setup, outputs), ...records]));
  return outputs;
}

/** Compiled libraries, such as a Python extension. They are slow to build, and most changes leave them right. */
export function builtLibraries(setup: Setup): string[] {
  return withCopies(setup, builtFiles(setup, library));
}

/** Takes the libraries out of one command's copy, if the task has changed a file that they could be built from. */
export async function hideOutdatedLibraries(copy: Copy, files: FileSet, libraries: string[]): Promise<void> {
  if (files.entries().some(({ path }) => librarySource.test(path))) await copy.discard(libraries);
}

/** Cargo's folder is left out, since cargo builds the repository's own crates again. */
function builtFiles({ work, hasCargoBuild }: Setup, kindOfFile: RegExp): string[] {
  const isOwn = (path: string): boolean =>
    !isDependency(path) && !downloaded.test(path) && !(hasCargoBuild && /(^|\/)target\//.test(path));
  return [...work.listing].flatMap(([path, { kind }]) =>
    kind === "file" && kindOfFile.test(path) && isOwn(path) ? path : [],
  );
}

/** Adds the same paths in each copy of their package that setup put in node_modules. */
function withCopies({ work, copied }: Setup, paths: string[]): string[] {
  const copies = copied.flatMap(({ from, to }) =>
    paths.filter((path) => isWithin(path, from)).map((path) => `${to}/${posix.relative(from, path)}`),
  );
  return [...paths, ...copies.filter((path) => work.listing.has(path))];
}

async function remove({ folder, listing, pathBound }: Installed, paths: Set<string>): Promise<void> {
  for (const path of paths) await removePath(join(folder, path));
  const gone = new Set(paths);
  // A listing has each folder before what it holds.
  for (const path of listing.keys()) {
    if (!gone.has(path) && !gone.has(parentOf(path))) continue;
    gone.add(path);
    listing.delete(path);
    pathBound.delete(path);
  }
}
