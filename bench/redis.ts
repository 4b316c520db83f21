import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { withFolder } from "./folder.js";
import { withInstallation } from "./installation.js";
import { until } from "./measure.js";
import { script } from "./script.js";
import type { Measured, Sizes } from "./targets.js";
import { wallTime } from "./wall.js";

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

/** Lends `work` a new Redis that syncs every write, as a team's must. */
export async function withRedis<T>(dir: string, work: (url: string) => Promise<T>): Promise<T> {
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
  }
}

export function wallTimeOnRedis(sizes: Sizes): Promise<Measured> {
  return withFolder({}, (dir) =>
    withRedis(dir, (url) =>
      withInstallation(url, async (installation) => {
        // An untimed task first warms the code, as the growth figures do on the embedded store.
        await (await installation.request(script({ steps: 30 }))).complete();
        return wallTime(installation, sizes);
      }),
    ),
  );
}
