import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "./measure.js";

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/**
 * Lends `work` a new Redis that syncs every write, as a team's must.
 * @template T
 * @param {(url: string) => Promise<T>} work
 */
export async function withRedis(work) {
  const dir = mkdtempSync(join(tmpdir(), "tiller-bench-"));
  const port = await freePort();
  const settings = { bind: "127.0.0.1", port, dir, save: "", appendonly: "yes", appendfsync: "always" };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const server = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(server, "exit");
  let log = "";
  server.stdout.on("data", (chunk) => (log += chunk));
  try {
    await until(
      () => log.includes("Ready to accept connections"),
      () => log,
    );
    return await work(`redis://127.0.0.1:${port}`);
  } finally {
    server.kill();
    await exited;
    rmSync(dir, { recursive: true, force: true });
  }
}
