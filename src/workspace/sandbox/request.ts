import { mkdirSync, realpathSync } from "node:fs";
import { text } from "node:stream/consumers";
import type { SandboxRequest } from "./sandbox.js";

/** The operator's proxy, whose address may hold a password. The command never sees it. */
export interface UpstreamProxy {
  http?: string | undefined;
  https?: string | undefined;
  noProxy?: string | undefined;
}

export type ChildRequest = SandboxRequest & { proxy?: UpstreamProxy };

/** A child's request. It may hold an action's secrets, so `supervise` sends it through a pipe. */
export async function readRequest(): Promise<Required<ChildRequest>> {
  const request: ChildRequest = JSON.parse(await text(process.stdin));
  if (!request.home) mkdirSync("home");
  const folders = { folder: realpathSync(request.folder), home: realpathSync(request.home ?? "home") };
  return { allowedHosts: [], env: {}, readOnly: [], proxy: {}, ...request, ...folders };
}
