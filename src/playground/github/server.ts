import { createServer, type IncomingMessage } from "node:http";
import { bodyOf, listen, shut } from "../slack/http.js";
import { Access, type AccessOptions } from "./access.js";
import { Api, apiPath, type Reply } from "./api.js";
import { serveGit } from "./git-http.js";
import type { HostedRepository } from "./repository.js";

const maxBodyBytes = 100 * 2 ** 20;

export interface SeenRequest {
  method: string;
  path: string;
  authorization: string | undefined;
  status: number;
}

export interface LocalGitHubOptions extends AccessOptions {
  repositories: HostedRepository[];
  /** Called once a request has taken effect, and before it is answered. */
  onRequest?: ((request: SeenRequest) => Promise<void> | void) | undefined;
  /** Answers what is neither the API nor git. */
  pages?: ((request: IncomingMessage, url: URL, input: Buffer) => Reply) | undefined;
  port?: number | undefined;
}

export interface LocalGitHub {
  origin: string;
  apiUrl: string;
  access: Access;
  close: () => Promise<void>;
}

const refusal = (status: number): Reply => ({ status, headers: {}, body: "" });

/** A GitHub on loopback: the part of the REST API that Tiller uses, and git over HTTP. */
export async function startLocalGitHub(options: LocalGitHubOptions): Promise<LocalGitHub> {
  const { repositories, onRequest, pages = () => refusal(404) } = options;
  const access = new Access(options);
  const api = new Api(access, repositories);

  function route(request: IncomingMessage, url: URL, input: Buffer): Reply {
    const { pathname } = url;
    if (pathname.startsWith(`${apiPath}/`)) return api.answer(request, url, input);
    if (pathname.startsWith("/logs/")) return api.download(pathname.slice("/logs/".length));
    const repository = repositories.find(({ name }) => pathname.startsWith(`/${name}.git/`));
    return repository ? serveGit({ access, repository }, request, url, input) : pages(request, url, input);
  }

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { method = "", headers } = request;
    const url = new URL(request.url ?? "", origin);
    const input = await bodyOf(request, maxBodyBytes);
    const reply = input ? route(request, url, input) : refusal(413);
    if (method !== "GET") for (const repository of repositories) repository.save();
    await onRequest?.({
      method,
      path: url.pathname,
      authorization: headers.authorization,
      status: reply.status,
    });
    return reply;
  }

  const server = createServer((request, response) => {
    void answer(request)
      .catch((error: unknown): Reply => ({ status: 500, headers: {}, body: String(error) }))
      .then(({ status, headers, body }) => response.writeHead(status, headers).end(body));
  });
  const origin = `http://127.0.0.1:${await listen(server, options.port ?? 0, "127.0.0.1")}`;
  return { origin, apiUrl: `${origin}${apiPath}`, access, close: () => shut(server) };
}
