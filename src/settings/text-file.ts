import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { SetupError } from "../core/setup-error.js";

export function readOperatorFile(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new SetupError(`${file} cannot be read (${code}): make it a file that this user may read.`);
  }
}

/** Without its byte order mark, if it has one. */
export function textOf(file: string, bytes: Buffer): string {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new SetupError(`${file} is not UTF-8 text; save it as UTF-8.`);
  return new TextDecoder().decode(bytes);
}
