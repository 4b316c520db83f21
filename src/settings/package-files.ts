import { fileURLToPath } from "node:url";

/** A file or folder that ships with Tiller, wherever it is installed and whatever folder it runs in. */
export function packaged(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}
