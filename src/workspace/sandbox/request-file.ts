import { readFileSync, realpathSync } from "node:fs";
import type { SandboxRequest } from "./sandbox.js";

/** A child's request, which `supervise` left in the folder where the child starts. */
export function readRequest(): Required<SandboxRequest> {
  const request: SandboxRequest = JSON.parse(readFileSync("request.json", "utf8"));
  return { allowedHosts: [], env: {}, readOnly: [], ...request, folder: realpathSync(request.folder) };
}
