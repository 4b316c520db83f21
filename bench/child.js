import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Runs a file of this folder as a process of its own, in a new folder and with no settings but
 * those given, so that what is measured shares no heap or event loop with the stand-ins.
 * @param {string} file
 * @param {Record<string, string>} env
 * @param {Record<string, string>} files Put in its folder, by name.
 */
export async function startChild(file, env = {}, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-bench-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  const child = fork(new URL(file, import.meta.url), {
    cwd: folder,
    env: { PATH: process.env.PATH, ...env },
    execArgv: [...process.execArgv, "--expose-gc"],
    // Standard output is kept for the figures.
    stdio: ["ignore", 2, 2, "ipc"],
  });
  const exited = once(child, "exit").then(() => rmSync(folder, { recursive: true, force: true }));
  const next = async () => {
    const message = await Promise.race([once(child, "message"), exited]);
    if (!message) throw new Error(`${file} ended early.`);
    return message[0].value;
  };
  await next();
  return {
    /**
     * Calls one of the functions that the file offers. One at a time.
     * @param {string} name
     * @param {unknown[]} args
     */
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

/**
 * The child's side. It ends with its parent.
 * @param {Record<string, Function>} functions
 */
export function offer(functions) {
  process.on("message", ({ name, args }) => {
    void Promise.resolve(functions[name](...args)).then((value) => process.send({ value }));
  });
  process.on("disconnect", () => process.exit(0));
  process.send({});
}
