import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, vi } from "vitest";
import { onPath } from "../support/needs.js";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** llama.cpp's server on loopback and one thread, with the GGUF file that the variable names. */
export async function startLlama(variable: string, args: string[], atEnd: (stop: () => void) => void) {
  const [program, model = ""] = [onPath("llama-server"), process.env[variable]];
  if (!program) throw new Error("llama-server is not on the PATH; install llama.cpp.");
  if (!existsSync(model)) throw new Error(`Set ${variable} to the path of a GGUF file.`);
  const port = await freePort();
  const child = spawn(
    program,
    ["-m", model, "--host", "127.0.0.1", "--port", `${port}`, "-t", "1", "-np", "1", ...args],
    {
      stdio: "ignore",
      env: { ...process.env, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1" },
    },
  );
  atEnd(() => child.kill("SIGKILL"));
  const url = `http://127.0.0.1:${port}`;
  await vi.waitFor(async () => expect((await fetch(`${url}/health`)).status).toBe(200), {
    timeout: 120_000,
    interval: 250,
  });
  return url;
}
