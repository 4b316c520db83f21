import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { z } from "zod";

/** The real paths of the only folders that a script can reach. */
export interface Roots {
  writable: string[];
  readOnly: string[];
}

export function contains(folder: string, path: string): boolean {
  return join(path, "/").startsWith(join(folder, "/"));
}

/** Follows every symbolic link. One that leads nowhere throws, since a write would create its target. */
function realPath(path: string): string {
  if (fs.lstatSync(path, { throwIfNoEntry: false })) return fs.realpathSync.native(path);
  return join(realPath(dirname(path)), basename(path));
}

/** The real path behind an absolute one, if it lies in one of the folders. */
export function confine(folders: string[], path: string): string {
  const inside = (candidate: string): boolean => folders.some((folder) => contains(folder, candidate));
  const real = inside(path) ? realPath(path) : null;
  if (real !== null && inside(real)) return real;
  throw Object.assign(new Error(`EACCES: the sandbox does not allow this use of '${path}'`), {
    code: "EACCES",
  });
}

const Options = z.object({ recursive: z.boolean().default(false), force: z.boolean().default(false) });
export type HostCalls = Record<string, (...values: unknown[]) => unknown>;

/** The file system as a script sees it. Bytes cross as base64. */
export function fileCalls(roots: Roots, cwd: string): HostCalls {
  const absolute = (path: unknown): string => resolve(cwd, z.string().parse(path));
  const readable = (path: unknown): string => confine([...roots.writable, ...roots.readOnly], absolute(path));
  const writable = (path: unknown): string => confine(roots.writable, absolute(path));
  // Removing or renaming a link acts on the link. Confining the parent also protects the roots themselves.
  const entry = (path: unknown): string => join(writable(dirname(absolute(path))), basename(absolute(path)));
  const bytes = (data: unknown): Buffer => Buffer.from(z.string().parse(data), "base64");
  return {
    readFile: (path) => fs.readFileSync(readable(path), "base64"),
    readText: (path) => fs.readFileSync(readable(path), "utf8"),
    writeFile: (path, data) => fs.writeFileSync(writable(path), bytes(data)),
    appendFile: (path, data) => fs.appendFileSync(writable(path), bytes(data)),
    readdir: (path) => fs.readdirSync(readable(path)),
    mkdir: (path, options) => void fs.mkdirSync(writable(path), Options.parse(options)),
    rm: (path, options) => fs.rmSync(entry(path), Options.parse(options)),
    rename: (from, to) => fs.renameSync(entry(from), entry(to)),
    stat(path) {
      const stats = fs.statSync(readable(path));
      return { size: stats.size, mtimeMs: stats.mtimeMs, directory: stats.isDirectory() };
    },
  };
}
