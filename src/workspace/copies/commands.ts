import { JobFault } from "../../core/kernel/fault.js";
import { sentence } from "../../text/sentence.js";
import { reserveMb } from "../sandbox/disk-use.js";
import type { Sandboxes } from "../sandbox/open.js";
import type { SandboxRequest } from "../sandbox/sandbox.js";
import type { Limits, Variables } from "../settings.js";
import type { SandboxKind } from "../workspace.js";
import { certificateSettings } from "./host-settings.js";

export interface Ran {
  /** Null when it was stopped at a limit; the output then says which. */
  exitCode: number | null;
  output: string;
  filledDisk?: true;
}

export type Command = Omit<SandboxRequest, "timeoutMs" | "memoryMb" | "diskMb">;

/** The one way that a command runs: in a sandbox, within the limits. A cancel is thrown. */
export type RunCommand = (sandbox: SandboxKind, command: Command, signal: AbortSignal) => Promise<Ran>;

export function commandRunner(
  sandboxes: Sandboxes,
  { commandMs, memoryMb, diskMb }: Limits,
  variables: Variables,
): RunCommand {
  const notices = {
    time: `\n[Stopped at the time limit of ${commandMs / 1000} seconds. Look for an endless loop, a watch mode or a server left open.]`,
    memory: `\n[Stopped for using over ${memoryMb} MB of memory, or for a flood of output.]`,
    disk: `\n[Stopped for writing over ${diskMb} MB, or for leaving the disk under ${reserveMb} MB.]`,
  };
  return async (kind, command, signal) => {
    const sandbox = sandboxes[kind];
    if (!sandbox) {
      const cause = sentence("rules.needsNative", { nativeMissing: sandboxes.nativeMissing ?? "" });
      throw new JobFault({ kind: "lasting", cause });
    }
    const trust = command.allowedHosts?.length ? certificateSettings(variables) : {};
    const env = { ...trust, ...command.env };
    const readOnly = [...Object.values(trust), ...(command.readOnly ?? [])];
    const { exitCode, output, stopped } = await sandbox.run(
      { ...command, env, readOnly, timeoutMs: commandMs, memoryMb, diskMb },
      signal,
    );
    signal.throwIfAborted();
    if (stopped === "cancel") {
      const cause = sentence("workspace.shuttingDown");
      throw new JobFault({ kind: "passing", cause, retryAfterMs: null });
    }
    const shown = relativeTo(command.folder, output) + (stopped ? notices[stopped] : "");
    return { exitCode, output: shown, ...(stopped === "disk" && { filledDisk: true }) };
  };
}

/** Takes the copy's folder out of a text, so that a test named for its file has the same name in every copy. */
export function relativeTo(folder: string, text: string): string {
  return text.replaceAll(`file://${folder}/`, "").replaceAll(`${folder}/`, "").replaceAll(folder, ".");
}
