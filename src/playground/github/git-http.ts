import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import type { Access } from "./access.js";
import type { Reply } from "./api.js";
import { Refusal } from "./records.js";
import { gitEnvironment, type HostedRepository } from "./repository.js";

/** GitHub's own reasons to refuse a push. */
const updateHook = `#!/bin/sh
case "$1" in refs/pull/*) echo "deny updating a hidden ref"; exit 1;; esac
for branch in $PROTECTED; do
  if [ "$1" = "refs/heads/$branch" ]; then echo "GH006: Protected branch update failed for $1."; exit 1; fi
done
if [ -z "$MAY_CHANGE_WORKFLOWS" ] && [ -n "$(git rev-list "$3" --not --all -- .github/workflows)" ]; then
  echo "refusing to create or update a workflow without the workflows permission"; exit 1
fi
`;

function hooksFolder({ gitFolder }: HostedRepository): string {
  const folder = join(gitFolder, "github-hooks");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "update"), updateHook, { mode: 0o755 });
  return folder;
}

/** Git over HTTP, by git's own server. */
export function serveGit(
  { access, repository }: { access: Access; repository: HostedRepository },
  { method, headers }: IncomingMessage,
  url: URL,
  input: Buffer,
): Reply {
  const credentials = Buffer.from(headers.authorization?.replace(/^Basic /, "") ?? "", "base64").toString();
  const pushing = url.href.includes("git-receive-pack");
  try {
    access.demand(access.caller(credentials.split(":")[1]), "contents", pushing ? "write" : "read");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const challenge = { "www-authenticate": 'Basic realm="GitHub"' };
    return { status: error.status === 403 ? 403 : 401, headers: challenge, body: "" };
  }
  if (method === "GET") for (const pull of repository.records.pulls) repository.headOf(pull);
  const env = {
    ...gitEnvironment,
    GIT_PROJECT_ROOT: repository.gitFolder,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: headers["git-protocol"]?.toString(),
    REMOTE_USER: "x-access-token",
    PATH_INFO: url.pathname.slice(`/${repository.name}.git`.length),
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: method,
    CONTENT_TYPE: headers["content-type"],
    HTTP_CONTENT_ENCODING: headers["content-encoding"],
    PROTECTED: repository.records.protectedBranches.join(" "),
    MAY_CHANGE_WORKFLOWS: access.has("workflows", "write") ? "1" : "",
  };
  const hooks = pushing ? ["-c", `core.hooksPath=${hooksFolder(repository)}`] : [];
  const { stdout } = spawnSync("git", [...hooks, "http-backend"], { env, input, maxBuffer: 2 ** 28 });
  const end = stdout.indexOf("\r\n\r\n");
  const head = stdout.toString("latin1", 0, end);
  return {
    status: Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200),
    headers: { "content-type": /^Content-Type: (.*)$/m.exec(head)?.[1] ?? "text/plain" },
    body: stdout.subarray(end + 4),
  };
}
