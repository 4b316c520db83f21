import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import type { FileKind } from "../../core/step/tree.js";
import { permission } from "../permission.js";
import { type FileSet, maxFileBytes } from "../file-set.js";
import { asCommitted } from "../git/attributes.js";
import { tryGit } from "../git/git.js";
import { modes } from "../git/mirror.js";
import { withScratch } from "../git/scratch.js";
import type { Copy, Touched } from "./copy.js";
import type { Found } from "./scan.js";

const maxFiles = 500;
const maxTotalBytes = 4 * maxFileBytes;
const maxNamed = 10;

interface Capture {
  /** For scratch repositories. */
  folder: string;
  copy: Copy;
  files: FileSet;
  writes: FileKind | null;
}

/** Brings what a command changed into the files, as far as the role may. Gives lines that tell the model. */
export async function capture(context: Capture, touched: Touched): Promise<string[]> {
  const { copy, files, writes } = context;
  const ignored = await ignoredAmong(context, touched);
  // Removals first, since a new folder may take the name of a removed file.
  const candidates = [...touched]
    .filter(([path, found]) => !ignored.has(path) && (found !== null || files.version(path)))
    .sort(([pathA, a], [pathB, b]) => Number(a !== null) - Number(b !== null) || (pathA < pathB ? -1 : 1));
  const changed = await reallyChanged(context, candidates);
  // What is kept is written again from the files. What is left is ignored output.
  await copy.discard(candidates.map(([path]) => path));
  if (!changed) {
    return [
      `Nothing that the command changed was kept: the limit is ${maxFiles} files and ${maxTotalBytes / 2 ** 20} MB. Put generated files in .gitignore, or change fewer at a time.`,
    ];
  }
  const kept: string[] = [];
  const undone: string[] = [];
  for (const { path, found, bytes } of changed) {
    const permitted = permission(files, path, writes);
    if ("problem" in permitted) undone.push(`Undid the change to ${path}: ${permitted.problem}`);
    else if (found && found.kind !== "file")
      undone.push(`Did not keep ${path}: only plain files are kept, not links.`);
    else if (found && !bytes)
      undone.push(`Did not keep ${path}: it is unreadable or over ${maxFileBytes / 2 ** 20} MB.`);
    else if (found && files.obstacle(path)) undone.push(`Did not keep ${path}: another file is in its way.`);
    else {
      if (found && bytes) files.write(path, bytes, permitted.kind, isExecutable(found));
      else files.remove(path, permitted.kind);
      kept.push(found ? path : `${path} (removed)`);
    }
  }
  return [...(kept.length > 0 ? [`Kept changes to: ${firstOf(kept).join(", ")}`] : []), ...firstOf(undone)];
}

function firstOf(items: string[]): string[] {
  return items.length > maxNamed
    ? [...items.slice(0, maxNamed), `and ${items.length - maxNamed} more`]
    : items;
}

interface Changed {
  path: string;
  found: Found | null;
  bytes: Buffer | null;
}

/** Leaves out files that were only rewritten, as formatters do. Null past the limits. */
async function reallyChanged(
  { folder, copy, files }: Capture,
  candidates: [string, Found | null][],
): Promise<Changed[] | null> {
  const changed: Changed[] = [];
  let totalBytes = 0;
  for (let start = 0; start < candidates.length; ) {
    const batch: Changed[] = [];
    for (let size = 0; start < candidates.length && size < maxTotalBytes; start++) {
      const [path, found] = candidates[start] ?? ["", null];
      const readable = found?.kind === "file" && found.bytes <= maxFileBytes;
      const bytes = readable ? await readFile(join(copy.folder, path)).catch(() => null) : null;
      size += bytes?.length ?? 0;
      batch.push({ path, found, bytes });
    }
    const stored = await asCommitted(
      folder,
      files,
      batch.flatMap(({ path, bytes }) => (bytes ? { path, bytes } : [])),
    );
    for (const { path, found, bytes: onDisk } of batch) {
      const bytes = stored.get(path) ?? onDisk;
      if (found && bytes && (await isSame(files, path, bytes, isExecutable(found)))) continue;
      totalBytes += bytes?.length ?? 0;
      if (changed.push({ path, found, bytes }) > maxFiles || totalBytes > maxTotalBytes) return null;
    }
  }
  return changed;
}

const isExecutable = ({ mode }: Found): boolean => (mode & 0o100) !== 0;

async function isSame(files: FileSet, path: string, bytes: Buffer, executable: boolean): Promise<boolean> {
  const version = files.version(path);
  if (version?.mode !== (executable ? modes.executable : modes.file)) return false;
  return "blob" in version
    ? bytes.equals(await files.content(version))
    : files.isOriginal(path, bytes, executable);
}

/** Git is asked in a folder that holds nothing but the .gitignore files. As in git, a tracked file is never ignored. */
async function ignoredAmong({ folder, copy, files }: Capture, touched: Touched): Promise<Set<string>> {
  const fresh = [...touched.keys()].filter((path) => !files.version(path));
  if (fresh.length === 0) return new Set();
  const rules = [...new Set([...files.paths(), ...fresh])].filter(
    (path) => posix.basename(path) === ".gitignore",
  );
  if (rules.length === 0) return new Set();
  return withScratch(folder, null, async (gitFolder) => {
    const tree = join(gitFolder, "rules");
    await mkdir(tree);
    for (const path of rules) {
      const found = touched.get(path);
      if (found === null || (found && (found.kind !== "file" || found.bytes > maxFileBytes))) continue;
      try {
        await mkdir(dirname(join(tree, path)), { recursive: true });
        await writeFile(
          join(tree, path),
          found ? await readFile(join(copy.folder, path)) : ((await files.read(path)) ?? ""),
        );
      } catch {
        // Git too passes over a .gitignore that it cannot read.
      }
    }
    const args = ["-C", tree, "--work-tree=.", "check-ignore", "--no-index", "--stdin", "-z"];
    const input = Buffer.from(fresh.map((path) => `./${path}\0`).join(""));
    const { stdout } = await tryGit(gitFolder, args, { input, timeoutMs: 30_000 });
    return new Set(
      stdout
        .toString()
        .split("\0")
        .map((path) => path.slice("./".length)),
    );
  });
}
