import { fork } from "node:child_process";
import { once } from "node:events";
import { packaged } from "#tiller/settings/package-files.js";
import type { Instruments } from "./host.js";

export interface Host {
  /** Calls one of the instruments in host.ts. One at a time. */
  call<Name extends keyof Instruments>(
    name: Name,
    ...args: Parameters<Instruments[Name]>
  ): Promise<Awaited<ReturnType<Instruments[Name]>>>;
  stop(): Promise<void>;
}

/**
 * Runs Tiller as a process of its own, with no settings but those given, so that what is
 * measured shares no heap or event loop with the stand-ins.
 */
export async function startHost(folder: string, env: NodeJS.ProcessEnv): Promise<Host> {
  const child = fork(packaged("bench/build/host.js"), {
    cwd: folder,
    env: { PATH: process.env.PATH, ...env },
    execArgv: [...process.execArgv, "--expose-gc"],
    // Standard output is kept for the figures.
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const exited = once(child, "exit").then(() => null);
  const next = async <T>(): Promise<T> => {
    const message = await Promise.race([once(child, "message"), exited]);
    if (!message) throw new Error("Tiller ended early.");
    return message[0].value;
  };
  await next();
  return {
    call(name, ...args) {
      child.send({ name, args });
      return next();
    },
    async stop() {
      if (child.connected) child.disconnect();
      await exited;
    },
  };
}
