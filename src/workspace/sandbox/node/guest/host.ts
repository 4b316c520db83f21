// Everything in this folder runs inside QuickJS, where `node:assert`, `node:buffer`, `node:events` and
// `node:util` are the npm packages of the same names.
declare function hostCall(message: string): string;

export function host<T = void>(name: string, ...values: unknown[]): T {
  const { value, error } = JSON.parse(hostCall(JSON.stringify([name, ...values])));
  if (error) throw Object.assign(new Error(error.message), error);
  return value;
}

const { argv, env, folder } = host<{ argv: string[]; env: Record<string, string>; folder: string }>(
  "process",
);
const stream = (name: string): object => ({ write: (text: unknown) => host(name, String(text)) ?? true });

// Set before anything else is imported, because the packages read both as they load.
Object.assign(globalThis, {
  console: {},
  process: {
    argv,
    env,
    platform: "linux",
    versions: {},
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    cwd: () => folder,
    exit(code = process.exitCode ?? 0) {
      host("exit", code);
      throw new Error("The process has exited.");
    },
  },
});
