export interface SandboxRequest {
  /** The command's working folder, and the only place where its writes last. */
  folder: string;
  /** A bash command line. */
  command: string;
  timeoutMs: number;
  memoryMb: number;
  /** Hosts that this one command may reach. The embedded sandbox has no network and ignores them. */
  allowedHosts?: string[];
  env?: Record<string, string>;
  /** Further absolute folders that the command may read. */
  readOnly?: string[];
}

export interface SandboxResult {
  /** Null when the command was stopped. */
  exitCode: number | null;
  /** Standard output and error together. Past 16 MB the middle is cut, and the text says so. */
  output: string;
  /** A flood of output counts as `memory`. */
  stopped: null | "time" | "memory" | "cancel";
}

/** Runs model-written commands. Whatever a command does, `run` resolves, and leaves no process behind. */
export interface Sandbox {
  /** Programs that work inside, each with its version. */
  toolchain: string[];
  run(request: SandboxRequest, signal: AbortSignal): Promise<SandboxResult>;
}
