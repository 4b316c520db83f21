import { randomUUID } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { inspect } from "node:util";
import { defineCommand } from "just-bash";
import type { CustomCommand, ExecResult } from "just-bash";
import { cutMiddle } from "../../cut.js";
import type { Entry } from "./bundle.js";
import { confine, fileCalls } from "./files.js";
import type { HostCalls, Roots } from "./files.js";

interface Invocation {
  roots: Roots;
  cwd: string;
  env: Record<string, string>;
  /** On this process's clock, a moment before the supervisor stops it. */
  deadlineMs: number;
}

const usage = "This sandbox runs: node FILE [ARGUMENTS], node -e CODE, and node --test [FILES].";
/** Options that ask for what always happens here. */
const needless =
  /^--(?:experimental-(?:strip|transform)-types|no-warnings|enable-source-maps|test-reporter=\w+|test-concurrency=\d+|input-type=\w+)$/;
/** Node's own rule for finding test files. */
const testFile = /(?:(?:^|\/)test\/.*|(?:^|\/)test(?:-[^/]*)?|[._-]test)\.[cm]?[jt]s$/;

/** `node` for the embedded shell. */
export function nodeCommand(roots: Roots, deadlineMs: number): CustomCommand {
  return defineCommand("node", async (args, { cwd, exportedEnv = {} }) => {
    try {
      return await dispatch(args, { roots, cwd, env: exportedEnv, deadlineMs });
    } catch (error) {
      return {
        stdout: "",
        stderr: `node: ${error instanceof Error ? error.message : inspect(error)}\n`,
        exitCode: 1,
      };
    }
  });
}

async function dispatch(args: string[], invocation: Invocation): Promise<ExecResult> {
  const words = args.flatMap((word, index) => {
    if (word === "--test-reporter") return [];
    return args[index - 1] === "--test-reporter" || needless.test(word) ? [] : [word];
  });
  const [first = "-", ...rest] = words;
  const inline = path.join(invocation.cwd, "[eval].ts");
  if (first === "-v" || first === "--version")
    return { stdout: `QuickJS. ${usage}\n`, stderr: "", exitCode: 0 };
  if (first === "-e") return run({ path: inline, source: rest[0] ?? "" }, rest.slice(1), invocation);
  const unknown = (first === "--test" ? rest : [first]).find((word) => word.startsWith("-"));
  if (unknown) return { stdout: "", stderr: `node: ${unknown} is not supported. ${usage}\n`, exitCode: 9 };
  if (first === "--test") return runTests(rest, invocation);
  const file = path.resolve(invocation.cwd, first);
  return run({ path: file }, [file, ...rest], invocation);
}

/** Each file runs alone, as on Node, and prints a TAP stream of its own. */
async function runTests(named: string[], invocation: Invocation): Promise<ExecResult> {
  const { cwd, roots } = invocation;
  const files = (named.length > 0 ? named : ["."]).flatMap((name) => {
    const real = confine([...roots.writable, ...roots.readOnly], path.resolve(cwd, name));
    if (!statSync(real).isDirectory()) return [real];
    return filesUnder(real).filter((file) => testFile.test(path.relative(cwd, file)));
  });
  const total = { stdout: files.length > 0 ? "" : "TAP version 13\n1..0\n", stderr: "", exitCode: 0 };
  for (const file of files.sort()) {
    const name = path.relative(cwd, file);
    const result = await run({ path: file }, [file], invocation).catch((error: Error) => ({
      stdout: "",
      stderr: `${error.message}\n`,
      exitCode: 1,
    }));
    total.stdout += `# ${name}\n${result.stdout}${result.stderr.replace(/^(?=.)/gm, "# ")}`;
    if (result.exitCode === 0) continue;
    total.exitCode = 1;
    if (!/^not ok /m.test(result.stdout)) total.stdout += `TAP version 13\nnot ok 1 - ${name}\n1..1\n`;
  }
  return total;
}

function filesUnder(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.name === "node_modules" || entry.name.startsWith(".")) return [];
    return entry.isDirectory() ? filesUnder(path.join(folder, entry.name)) : [path.join(folder, entry.name)];
  });
}

async function run(
  entry: Entry,
  args: string[],
  { roots, cwd, env, deadlineMs }: Invocation,
): Promise<ExecResult> {
  const [{ bundleProgram, bundleRuntime }, { runScript }] = await Promise.all([
    import("./bundle.js"),
    import("./engine.js"),
  ]);
  const [runtime, program] = await Promise.all([
    bundleRuntime(),
    bundleProgram(entry, [...roots.writable, ...roots.readOnly], cwd),
  ]);
  let [stdout, stderr] = ["", ""];
  const calls: HostCalls = {
    ...fileCalls(roots, cwd),
    ...pureCalls,
    process: () => ({ argv: ["node", ...args], env, folder: cwd }),
    stdout: (text) => void (stdout += String(text)),
    stderr: (text) => void (stderr += String(text)),
  };
  // The shell prints only when it ends. So a script that is about to be stopped shows how far it got, and waits.
  const heartbeat = (): void => {
    if (performance.now() < deadlineMs) return;
    process.stdout.write(cutMiddle(program.locate(stdout + stderr), 20_000));
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
  };
  const exitCode = await runScript({ runtime, code: program.code, calls, heartbeat });
  return { stdout: program.locate(stdout), stderr: program.locate(stderr), exitCode };
}

const pathFunctions = [
  "join",
  "resolve",
  "relative",
  "normalize",
  "dirname",
  "basename",
  "extname",
  "isAbsolute",
  "parse",
] as const;

/** Node's own implementations of what only computes. */
const pureCalls: HostCalls = {
  ...Object.fromEntries(
    pathFunctions.map((name) => [name, (...parts: unknown[]) => Reflect.apply(path[name], path, parts)]),
  ),
  fileURLToPath: (url) => fileURLToPath(String(url)),
  pathToFileURL: (file) => pathToFileURL(String(file)).href,
  randomUUID: () => randomUUID(),
  url(input, base) {
    const { href, origin, protocol, host, hostname, port, pathname, search, hash } = new URL(
      String(input),
      typeof base === "string" ? base : undefined,
    );
    return { href, origin, protocol, host, hostname, port, pathname, search, hash };
  },
};
