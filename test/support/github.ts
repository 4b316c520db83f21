import { spawnSync } from "node:child_process";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { git } from "./repository.js";

const Text = z.object({ title: z.string().min(1).max(256), body: z.string().max(65_536).optional() });
const NewPull = Text.extend({ head: z.string(), base: z.string(), draft: z.boolean().default(false) });

interface Pull extends z.infer<typeof NewPull> {
  number: number;
  state: "open" | "closed";
}

type Reply = [status: number, body: unknown];

const refuse = (status: number, message: string, errors?: object[]): Reply => [
  status,
  { message, errors, documentation_url: "https://docs.github.com/rest", status: String(status) },
];
const invalid = (error: object) => refuse(422, "Validation Failed", [{ resource: "PullRequest", ...error }]);

/**
 * Call inside a test. A loopback GitHub for one private repository, whose branches are those of the
 * bare `remote`. It serves the pull request endpoints at `apiUrl`, and git over HTTP at `cloneUrl`.
 */
export async function startGitHub({
  remote,
  repository = "acme/app",
}: {
  remote: string;
  repository?: string;
}) {
  const token = "dummy-github-token";
  const pulls: Pull[] = [];
  const requests: { method: string; path: string; authorization: string | undefined }[] = [];
  const [owner] = repository.split("/");
  const pullsPath = new RegExp(`^/api/v3/repos/${repository}/pulls(?:/(\\d+))?$`);

  const shown = (pull: Pull) => ({
    ...pull,
    html_url: `${origin}/${repository}/pull/${pull.number}`,
    head: { ref: pull.head, label: `${owner}:${pull.head}` },
    base: { ref: pull.base, label: `${owner}:${pull.base}` },
  });

  function create(body: unknown): Reply {
    const parsed = NewPull.safeParse(body);
    if (!parsed.success) return invalid({ code: "invalid", field: parsed.error.issues[0]?.path[0] });
    const { head, base } = parsed.data;
    const branches = git(remote, ["branch", "--format=%(refname:short)"]).split("\n");
    if (!branches.includes(head)) return invalid({ code: "invalid", field: "head" });
    if (!branches.includes(base)) return invalid({ code: "invalid", field: "base" });
    if (git(remote, ["rev-list", `${base}..${head}`]) === "") {
      return invalid({ code: "custom", message: `No commits between ${base} and ${head}` });
    }
    if (pulls.some((pull) => pull.state === "open" && pull.head === head && pull.base === base)) {
      return invalid({ code: "custom", message: `A pull request already exists for ${owner}:${head}.` });
    }
    const pull: Pull = { ...parsed.data, number: pulls.length + 1, state: "open" };
    pulls.push(pull);
    return [201, shown(pull)];
  }

  function api({ method, headers }: IncomingMessage, url: URL, body: unknown): Reply {
    if (!headers["user-agent"]) return refuse(403, "Please make sure your request has a User-Agent header");
    if (!headers.authorization) return refuse(404, "Not Found");
    if (headers.authorization.replace(/^(token|bearer) /i, "") !== token)
      return refuse(401, "Bad credentials");
    const route = pullsPath.exec(url.pathname);
    if (route && !route[1] && method === "POST") return create(body);
    if (route && !route[1] && method === "GET") {
      const state = url.searchParams.get("state") ?? "open";
      // GitHub ignores a head filter that lacks the owner.
      const label = url.searchParams.get("head")?.match(/^.+:.+$/)?.[0];
      const found = pulls.filter((pull) => state === "all" || pull.state === state).map(shown);
      return [200, found.filter((pull) => !label || pull.head.label === label).reverse()];
    }
    const pull = pulls[Number(route?.[1]) - 1];
    if (!pull || method !== "PATCH") return refuse(404, "Not Found");
    const update = Text.partial().safeParse(body);
    return update.success ? [200, shown(Object.assign(pull, update.data))] : invalid({ code: "invalid" });
  }

  function serveGit({ method, headers }: IncomingMessage, url: URL, input: Buffer, response: ServerResponse) {
    if (headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`) {
      return response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
    }
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: remote,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "x-access-token",
      PATH_INFO: url.pathname.slice(`/${repository}.git`.length),
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: method,
      CONTENT_TYPE: headers["content-type"],
      HTTP_CONTENT_ENCODING: headers["content-encoding"],
    };
    const { stdout } = spawnSync("git", ["http-backend"], { env, input, maxBuffer: 2 ** 28 });
    const end = stdout.indexOf("\r\n\r\n");
    const head = stdout.toString("latin1", 0, end);
    const type = /^Content-Type: (.*)$/m.exec(head)?.[1] ?? "text/plain";
    const status = Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200);
    return response.writeHead(status, { "content-type": type }).end(stdout.subarray(end + 4));
  }

  const server = createServer((request, response) => {
    const url = new URL(request.url ?? "", origin);
    requests.push({
      method: request.method ?? "",
      path: url.pathname,
      authorization: request.headers.authorization,
    });
    void buffer(request).then((input) => {
      if (url.pathname.startsWith(`/${repository}.git/`)) return serveGit(request, url, input, response);
      const [status, body] = api(request, url, input.length > 0 ? JSON.parse(input.toString()) : undefined);
      return response
        .writeHead(status, { "content-type": "application/json; charset=utf-8" })
        .end(JSON.stringify(body));
    });
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return {
    apiUrl: `${origin}/api/v3`,
    cloneUrl: `${origin}/${repository}.git`,
    repository,
    token,
    pulls,
    requests,
  };
}
