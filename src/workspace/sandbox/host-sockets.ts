import { existsSync, readFileSync, realpathSync } from "node:fs";
import { isWithin } from "../paths.js";

/**
 * The host's Unix sockets that lie in these folders. A read-only mount does not stop a connection, so
 * they must be hidden. All others are out of sight, or abstract and so in another network namespace.
 */
export function hostSocketsIn(folders: string[]): string[] {
  const real = (paths: string[]): string[] =>
    paths.flatMap((path) => {
      try {
        return existsSync(path) ? realpathSync.native(path) : [];
      } catch {
        // A socket's owner may remove it at any moment.
        return [];
      }
    });
  const bound = readFileSync("/proc/net/unix", "utf8").matchAll(/^(?:\S+ +){7}(\/.*)$/gm);
  const visible = real(folders);
  return real([...new Set([...bound].map(([, path = ""]) => path))]).filter((socket) =>
    visible.some((folder) => isWithin(socket, folder)),
  );
}
