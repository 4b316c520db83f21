import { host } from "./host.js";
import assert from "node:assert";
import { Buffer } from "node:buffer";
import events from "node:events";
import util from "node:util";
import structuredClone from "@ungap/structured-clone";
import { fs, promises } from "./fs.js";
import { describeError, eventLoop, guarded, timers } from "./loop.js";
import { WatchedPromise } from "./rejections.js";
import { testModule } from "./test-runner.js";

/** Read-only, and without `searchParams`. */
class Url {
  href = "";

  constructor(input: string | Url, base?: string | Url) {
    Object.assign(this, host<object>("url", String(input), base && String(base)));
  }

  toString(): string {
    return this.href;
  }
}

/** The packaged `util` predates Map and Set. */
function printable(value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  return value instanceof Error ? describeError(value) : value;
}

const printer =
  (stream: string) =>
  (...values: unknown[]) =>
    host(stream, `${util.format(...values.map(printable))}\n`);
const forward =
  (name: string) =>
  (...values: unknown[]) =>
    host<string>(name, ...values);
const queueMicrotask = (callback: () => void): void => void Promise.resolve().then(() => guarded(callback));
const absolute = (...parts: string[]): string => host("resolve", process.cwd(), ...parts);

const startedMs = Date.now();
const performance = { now: () => Date.now() - startedMs };
const crypto = { randomUUID: forward("randomUUID") };
const path = {
  ...Object.fromEntries(
    ["join", "normalize", "dirname", "basename", "extname", "isAbsolute", "parse"].map((name) => [
      name,
      forward(name),
    ]),
  ),
  sep: "/",
  resolve: absolute,
  relative: (from: string, to: string) => host("relative", absolute(from), absolute(to)),
};

const modules: Record<string, unknown> = {
  assert,
  "assert/strict": assert.strict,
  buffer: { Buffer },
  crypto,
  events,
  fs,
  "fs/promises": promises,
  os: { EOL: "\n", tmpdir: () => process.env.TMPDIR, homedir: () => process.env.HOME },
  path,
  perf_hooks: { performance },
  process,
  test: testModule,
  timers,
  "timers/promises": {
    setTimeout: (delayMs: number, value: unknown) =>
      new Promise((resolve) => timers.setTimeout(resolve, delayMs, value)),
    setImmediate: (value: unknown) => new Promise((resolve) => timers.setImmediate(resolve, value)),
  },
  url: {
    URL: Url,
    fileURLToPath: (url: string | Url) => host("fileURLToPath", String(url)),
    pathToFileURL: (file: string) => new Url(host<string>("pathToFileURL", absolute(file))),
  },
  util,
};

function getBuiltinModule(specifier: string): unknown {
  const found = modules[specifier.replace(/^node:/, "")];
  if (found) return found;
  throw new Error(`This sandbox has no ${specifier}. It has: ${Object.keys(modules).join(", ")}.`);
}

const [log, error] = [printer("stdout"), printer("stderr")];
Object.assign(console, { log, info: log, debug: log, table: log, error, warn: error });
Object.assign(process, {
  getBuiltinModule,
  nextTick: (callback: (...values: unknown[]) => void, ...values: unknown[]) =>
    queueMicrotask(() => callback(...values)),
});
Object.assign(globalThis, timers, {
  global: globalThis,
  Promise: WatchedPromise,
  URL: Url,
  Buffer,
  crypto,
  eventLoop,
  performance,
  queueMicrotask,
  structuredClone,
});
