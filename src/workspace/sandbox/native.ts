import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { sentence, type Text } from "../../text/sentence.js";
import { cutMiddle } from "../cut.js";
import type { Sandbox } from "./sandbox.js";
import { supervise } from "./supervise.js";
import { findToolchain, versionArguments } from "./toolchain.js";

const linuxPackages = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
/** How bubblewrap says that the kernel, AppArmor or a container's profile forbids what it needs. */
const namespacesRefused = /^bwrap: .*(namespace|[ug]id map|Operation not permitted|make \/ slave|RTM_NEW)/m;

/** The native sandbox, proved by running a command in it, or else what the operator must do to get it. */
export async function openNative(): Promise<Sandbox | { missing: Text }> {
  const missing = missingPrograms();
  if (missing) return { missing };
  const toolchain = findToolchain();
  const env = { ...toolchain.env, LANG: "C.UTF-8", CI: "true", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };
  const run: Sandbox["run"] = (request, signal) => {
    const readOnly = [...toolchain.readable, ...(request.readOnly ?? [])];
    const { HTTP_PROXY: http, HTTPS_PROXY: https, NO_PROXY: noProxy } = process.env;
    const proxy = { http, https, noProxy };
    return supervise({ script: "native-child.js", env }, { ...request, readOnly, proxy }, signal);
  };

  const folder = await mkdtemp(join(tmpdir(), "tiller-probe-"));
  const probe = { folder, command: versionsCommand(), timeoutMs: 60_000, memoryMb: 2048, diskMb: 1024 };
  const { exitCode, output } = await run(probe, new AbortController().signal);
  await rm(folder, { recursive: true, force: true });
  if (exitCode !== 0) return { missing: refusal(output) };
  const versions = [...output.matchAll(/^found (\S+) \D*(\d+(?:\.\d+)*)/gm)];
  return { toolchain: versions.map(([, name, version]) => `${name} ${version}`).sort(), run };
}

function missingPrograms(): Text | null {
  if (process.platform !== "linux") return null;
  const folders = (process.env.PATH ?? "").split(delimiter);
  const names = Object.entries(linuxPackages)
    .filter(([program]) => !folders.some((folder) => existsSync(join(folder, program))))
    .map(([, name]) => name);
  if (names.length === 0) return null;
  return sentence("workspace.installPrograms", { programs: names });
}

function versionsCommand(): string {
  const asks = Object.entries(versionArguments).map(
    ([program, argument]) => `(v=$(${program} ${argument} 2>&1) && echo found ${program} $v) &`,
  );
  // Java would otherwise announce these options ahead of its version.
  return ["unset JAVA_TOOL_OPTIONS", ...asks, "wait"].join("\n");
}

export function refusal(output: string): Text {
  const cause = sentence("workspace.sandboxFailed", { said: cutMiddle(output.trim(), 300) });
  if (process.platform !== "linux") return sentence("workspace.needsOtherSystem", { cause });
  return namespacesRefused.test(output) ? sentence("workspace.needsNamespaces", { cause }) : cause;
}
