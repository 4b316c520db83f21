export interface SandboxRequest {
  /** The command's working folder. Its writes last only here and in `home`. */
  folder: string;
  /** Without one, it gets an empty home folder that is thrown away. */
  home?: string;
  /** A bash command line. */
  command: string;
  timeoutMs: number;
  memoryMb: number;
  /** How much it may write, temporary files included. */
  diskMb: number;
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
  stopped: null | "time" | "memory" | "disk" | "cancel";
}

/** Runs model-written commands. Whatever a command does, `run` resolves, and leaves no process behind. */
export interface Sandbox {
  /** Programs that work inside, each with its version. */
  toolchain: string[];
  run(request: SandboxRequest, signal: AbortSignal): Promise<SandboxResult>;
}
