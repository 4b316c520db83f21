import type { Text } from "../../text/sentence.js";
import { openNative } from "./native.js";
import type { Sandbox, SandboxResult } from "./sandbox.js";
import { supervise } from "./supervise.js";

export interface Sandboxes {
  native: Sandbox | null;
  /** What to install or allow, when `native` is null. */
  nativeMissing: Text | null;
  embedded: Sandbox;
  /** Cancels the commands that are running and waits for them to end. */
  close(): Promise<void>;
}

const embedded: Sandbox = {
  toolchain: ["node (QuickJS, ES2023 and TypeScript, no packages)", "bash (simulated)"],
  run: (request, signal) => supervise({ script: "embedded-child.js", env: {} }, request, signal),
};

export async function openSandboxes(): Promise<Sandboxes> {
  const closing = new AbortController();
  const running = new Set<Promise<SandboxResult>>();
  const closable = (sandbox: Sandbox): Sandbox => ({
    ...sandbox,
    run(request, signal) {
      const result = sandbox.run(request, AbortSignal.any([signal, closing.signal]));
      running.add(result);
      return result.finally(() => running.delete(result));
    },
  });
  const native = await openNative();
  return {
    native: "missing" in native ? null : closable(native),
    nativeMissing: "missing" in native ? native.missing : null,
    embedded: closable(embedded),
    async close() {
      closing.abort();
      await Promise.allSettled(running);
    },
  };
}
