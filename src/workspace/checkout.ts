import type { FileKind } from "../core/step/tree.js";
import type { FileSet } from "./file-set.js";

/** One tree, open for reading and changing. Nothing is stored until `files.save()`. */
export interface Checkout {
  files: FileSet;
  /** For scratch repositories. */
  scratchFolder: string;
  /** Runs it in the sandbox. What it changed goes into `files` as far as the role may; `notes` says what did. */
  runCommand(
    command: string,
    writes: FileKind | null,
    signal: AbortSignal,
  ): Promise<{ exitCode: number | null; output: string; notes: string[] }>;
}
