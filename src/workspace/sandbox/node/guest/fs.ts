import { Buffer } from "node:buffer";
import { host } from "./host.js";

type Path = string | { href: string };
type Encoding = BufferEncoding | { encoding?: BufferEncoding } | undefined;

const named = (path: Path): string => (typeof path === "string" ? path : host("fileURLToPath", path.href));
const encodingOf = (option: Encoding): BufferEncoding | undefined =>
  typeof option === "string" ? option : option?.encoding;
const base64 = (data: string | Uint8Array, option: Encoding): string =>
  (typeof data === "string" ? Buffer.from(data, encodingOf(option)) : Buffer.from(data)).toString("base64");

function stat(path: Path): object {
  const { directory, ...rest } = host<{ directory: boolean }>("stat", named(path));
  return { ...rest, isDirectory: () => directory, isFile: () => !directory };
}

const operations = {
  stat,
  readFile(path: Path, option: Encoding): string | Buffer {
    const encoding = encodingOf(option);
    if (encoding === "utf8" || encoding === "utf-8") return host("readText", named(path));
    const bytes = Buffer.from(host<string>("readFile", named(path)), "base64");
    return encoding ? bytes.toString(encoding) : bytes;
  },
  readdir(path: Path, options?: { withFileTypes?: boolean }): unknown[] {
    const names = host<string[]>("readdir", named(path));
    return options?.withFileTypes
      ? names.map((name) => ({ name, ...stat(`${named(path)}/${name}`) }))
      : names;
  },
  mkdtemp(prefix: string): string {
    const folder = prefix + host<string>("randomUUID").slice(0, 6);
    host("mkdir", folder, {});
    return folder;
  },
  writeFile: (path: Path, data: string | Uint8Array, option: Encoding) =>
    host("writeFile", named(path), base64(data, option)),
  appendFile: (path: Path, data: string | Uint8Array, option: Encoding) =>
    host("appendFile", named(path), base64(data, option)),
  copyFile: (from: Path, to: Path) => host("writeFile", named(to), host("readFile", named(from))),
  mkdir: (path: Path, options = {}) => host("mkdir", named(path), options),
  rm: (path: Path, options = {}) => host("rm", named(path), options),
  unlink: (path: Path) => host("rm", named(path), {}),
  rename: (from: Path, to: Path) => host("rename", named(from), named(to)),
  access: (path: Path) => void stat(path),
};

export const promises = Object.fromEntries(
  Object.entries(operations).map(([name, operation]) => [
    name,
    async (...values: unknown[]) => Reflect.apply(operation, null, values),
  ]),
);

export const fs = {
  ...Object.fromEntries(Object.entries(operations).map(([name, operation]) => [`${name}Sync`, operation])),
  promises,
  existsSync(path: Path): boolean {
    try {
      return Boolean(stat(path));
    } catch {
      return false;
    }
  },
};
