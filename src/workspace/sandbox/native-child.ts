// One process for each command, because sandbox-runtime keeps its list of allowed hosts in a global.
// It starts in the scratch folder, so the library plants no placeholder files in the workspace.
import { spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { SandboxManager } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js";
import { hostSocketsIn } from "./host-sockets.js";
import { mavenSettings, mavenSettingsVariable } from "./maven-proxy.js";
import { readRequest } from "./request.js";

const request = await readRequest();
const { home } = request;
const temporary = resolve("tmp");
const bridge = resolve("bridge");
const isLinux = process.platform === "linux";
/** Where the library relays its proxy to, inside the network namespace. */
const relayPort = 3128;
const library = fileURLToPath(new URL("..", import.meta.resolve("@anthropic-ai/sandbox-runtime")));
/** The library opens these to every command, which would let two tasks share files. */
const shared = ["/tmp/claude", "/private/tmp/claude"];

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function forMaven(): Record<string, string> {
  const port = isLinux ? relayPort : SandboxManager.getProxyPort();
  if (request.allowedHosts.length === 0 || port === undefined) return {};
  const file = resolve(temporary, "maven-proxy.xml");
  writeFileSync(file, mavenSettings(port, SandboxManager.getProxyAuthToken() ?? ""));
  return { [mavenSettingsVariable]: file };
}

/**
 * The request's variables are set here, inside the sandbox, where they cannot affect the host.
 * They may be secrets, so the script arrives through a pipe, and is in no file or process's arguments.
 */
function commandScript(): string {
  // The library bypasses its proxy for private addresses, which would cut off an allowed private host.
  const direct = ["localhost", "127.0.0.1"]
    .filter((name) => !request.allowedHosts.some((host) => host.split(":")[0] === name))
    .join(",");
  const env = {
    HOME: home,
    TMPDIR: temporary,
    NO_PROXY: direct,
    no_proxy: direct,
    ...forMaven(),
    ...request.env,
  };
  const javaOptions = `-Duser.home="${home}" -Djava.io.tmpdir="${temporary}"`;
  // The library starts its relay to the proxy in the background and does not wait for it.
  const awaitRelay = `for _ in {1..200}; do (: </dev/tcp/127.0.0.1/${relayPort}) 2>/dev/null && break; sleep 0.02; done`;
  return [
    ...(isLinux && request.allowedHosts.length > 0 ? [awaitRelay] : []),
    // Java takes neither folder from the environment.
    `export JAVA_TOOL_OPTIONS="$JAVA_TOOL_OPTIONS "${quote(javaOptions)}`,
    ...Object.entries(env).map(([name, value]) => `export ${quote(`${name}=${value}`)}`),
    `cd ${quote(request.folder)} && exec bash -c ${quote(request.command)} </dev/null`,
  ].join("\n");
}

try {
  for (const folder of [temporary, bridge]) mkdirSync(folder);
  process.env.TMPDIR = bridge;
  const writable = [request.folder, home, temporary];
  await SandboxManager.initialize({
    network: {
      allowedDomains: request.allowedHosts,
      deniedDomains: [],
      parentProxy: request.proxy,
      // Linux cannot allow sockets by their path. There, a command reaches only those that it can see.
      ...(isLinux ? { allowAllUnixSockets: true } : { allowUnixSockets: writable }),
    },
    filesystem: {
      denyRead: ["/", ...shared, ...(isLinux ? hostSocketsIn([...request.readOnly, library]) : [])],
      allowRead: [...request.readOnly, library, bridge],
      allowWrite: writable,
      denyWrite: shared,
    },
  });
  const confined = await SandboxManager.wrapWithSandbox("bash -s");
  // Node's pipes are sockets, so `cat` puts real ones in between. On a socket, bash reads ~/.bashrc
  // as if it were a remote shell, and Linux refuses `> /dev/stderr`.
  const output = isLinux ? "2>&1 | cat" : "";
  const piped = `set -o pipefail; cat | { ${confined}\n} ${output}`;
  const script = commandScript();
  const shell = spawn("bash", ["--norc", "-c", piped], { stdio: ["pipe", "inherit", "inherit"] });
  shell.stdin.on("error", () => {}).end(script);
  shell.on("exit", (code) => process.exit(code ?? 137));
} catch (error) {
  console.error(`The sandbox could not start: ${String(error)}`);
  process.exit(126);
}
