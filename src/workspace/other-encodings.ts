import { type Decoded, decode } from "./encoding.js";
import { type FileSet, isRegular, maxFileBytes } from "./file-set.js";
import type { Base } from "./git/mirror.js";

/** Objects that are plain UTF-8 or binary, so that a repository is read through only once. */
const ordinary = new WeakMap<Base, Set<string>>();

/** Those of the files that git would misread: text that is not UTF-8, or that has a byte order mark. */
export async function inOtherEncodings(files: FileSet, paths: string[]): Promise<Map<string, Decoded>> {
  const known = (files.base && ordinary.get(files.base)) ?? new Set<string>();
  if (files.base) ordinary.set(files.base, known);
  const unknown = paths.flatMap((path) => {
    const version = files.version(path);
    if (!version || !isRegular(version)) return [];
    return "oid" in version && (known.has(version.oid) || version.bytes > maxFileBytes)
      ? []
      : [{ path, version }];
  });
  const found = new Map<string, Decoded>();
  for await (const batch of files.contents(unknown)) {
    for (const { path, version, bytes } of batch) {
      const decoded = decode(bytes);
      if (decoded && (decoded.encoding !== "UTF-8" || decoded.hasByteOrderMark)) found.set(path, decoded);
      else if ("oid" in version) known.add(version.oid);
    }
  }
  return found;
}

export function asUtf8(files: Iterable<[string, Decoded]>): Map<string, Buffer> {
  return new Map([...files].map(([path, { text }]) => [path, Buffer.from(text)]));
}
