import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { lacks, onPath } from "./needs.js";

export type TestRedis = Awaited<ReturnType<typeof startRedis>>;

/** For `describe.skipIf`. */
export function lacksRedis() {
  return lacks("Redis", onPath("redis-server"), "apt-get install redis-server, or brew install redis");
}

/** A real, durable Redis on a free port. `settings` are further arguments, and override the defaults. */
export async function startRedis(settings: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-redis-"));
  const port = String(await freePort());
  const durable = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction"];
  const args = [
    "--bind",
    "127.0.0.1",
    "--port",
    port,
    "--dir",
    folder,
    "--save",
    "",
    ...durable,
    ...settings,
  ];
  let server = await launch(args);

  async function kill() {
    if (server.exitCode !== null || server.signalCode !== null) return;
    server.kill("SIGKILL");
    await once(server, "exit");
  }

  return {
    url: `redis://127.0.0.1:${port}`,
    kill,
    /** Kills it if it is running, and starts it on the same port and data. */
    async restart() {
      await kill();
      server = await launch(args);
    },
    freeze: () => void server.kill("SIGSTOP"),
    thaw: () => void server.kill("SIGCONT"),
    async command(...words: string[]) {
      const { stdout } = await promisify(execFile)("redis-cli", ["-p", port, ...words]);
      return stdout.trim();
    },
    /** Ends it and removes its data. */
    async stop() {
      await kill();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function launch(args: string[]) {
  const server = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  return new Promise<ChildProcess>((resolve, reject) => {
    let log = "";
    server.stdout.on("data", (chunk: Buffer) => {
      log += chunk.toString();
      if (log.includes("Ready to accept connections")) resolve(server);
    });
    server.on("error", reject);
    server.on("exit", () => reject(new Error(`redis-server did not start:\n${log}`)));
  });
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
