import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import type { Sandboxes } from "../sandbox/open.js";
import type { SandboxRequest } from "../sandbox/sandbox.js";
import type { Limits } from "../settings.js";
import type { SandboxKind } from "../workspace.js";

export interface Ran {
  /** Null when it was stopped at a limit; the output then says which. */
  exitCode: number | null;
  output: string;
}

export type Command = Omit<SandboxRequest, "timeoutMs" | "memoryMb">;

/** The one way that a command runs: in a sandbox, within the limits. A cancel is thrown. */
export type RunCommand = (sandbox: SandboxKind, command: Command, signal: AbortSignal) => Promise<Ran>;

export function commandRunner(sandboxes: Sandboxes, { commandMs, memoryMb }: Limits): RunCommand {
  const notices = {
    time: `\n[Stopped at the time limit of ${commandMs / 1000} seconds. Look for an endless loop, a watch mode or a server left open.]`,
    memory: `\n[Stopped for using over ${memoryMb} MB of memory, or for a flood of output.]`,
  };
  return async (kind, command, signal) => {
    const sandbox = sandboxes[kind];
    if (!sandbox) {
      const cause = sentence("rules.needsNative", { nativeMissing: sandboxes.nativeMissing ?? "" });
      throw new JobFault({ kind: "lasting", cause });
    }
    const { exitCode, output, stopped } = await sandbox.run(
      { ...command, timeoutMs: commandMs, memoryMb },
      signal,
    );
    signal.throwIfAborted();
    if (stopped === "cancel") {
      const cause = sentence("workspace.shuttingDown");
      throw new JobFault({ kind: "passing", cause, retryAfterMs: null });
    }
    return { exitCode, output: relativeTo(command.folder, output) + (stopped ? notices[stopped] : "") };
  };
}

/** Takes the copy's folder out of a text, so that a test named for its file has the same name in every copy. */
export function relativeTo(folder: string, text: string): string {
  return text.replaceAll(`file://${folder}/`, "").replaceAll(`${folder}/`, "").replaceAll(folder, ".");
}
