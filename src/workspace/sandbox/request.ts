import { realpathSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { SandboxRequest } from "./sandbox.js";

/** A child's request. It may hold an action's secrets, so `supervise` sends it through a pipe. */
export async function readRequest(): Promise<Required<SandboxRequest>> {
  const request: SandboxRequest = JSON.parse(await text(process.stdin));
  return { allowedHosts: [], env: {}, readOnly: [], ...request, folder: realpathSync(request.folder) };
}
