import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";

export type Replica = ReturnType<typeof spawnReplica>;

/** One `tiller start`. Its model key is its own, so the vendor can tell which process is calling. */
export function spawnReplica(program: string, folder: string, env: Record<string, string>) {
  const key = `dummy-${randomUUID()}`;
  const child = spawn(process.execPath, [program, "start"], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ANTHROPIC_API_KEY: key, ...env },
  });
  const exited = once(child, "exit").then(([code]) => code as number | null);
  const closed = once(child, "close");
  const log: string[] = [];
  /** False if it ends first. */
  const connected = new Promise<boolean>((resolve) => {
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        log.push(line);
        if (line.includes("connected to Slack")) resolve(true);
      });
    }
    child.on("close", () => resolve(false));
  });
  /** When it was killed or frozen. */
  const stoppedAtMs: number[] = [];
  function stop(signal: NodeJS.Signals) {
    stoppedAtMs.push(Date.now());
    child.kill(signal);
  }
  return {
    stoppedAtMs,
    key,
    log,
    connected,
    exited,
    /** How it ended, with its last lines, which can arrive after the exit. */
    lastWords: () =>
      closed.then(([code, signal]) => [...log.slice(-20), `It ended with ${signal ?? code}.`].join("\n")),
    /** Known once it has connected. */
    port: () =>
      Number(/"port":(\d+)/.exec(log.find((line) => line.includes("connected to Slack")) ?? "")?.[1]),
    isRunning: () => child.exitCode === null && child.signalCode === null,
    kill: (signal: "SIGKILL" | "SIGTERM" = "SIGKILL") => (stop(signal), exited),
    freeze: () => stop("SIGSTOP"),
    thaw: () => void child.kill("SIGCONT"),
  };
}
