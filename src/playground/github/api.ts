import { createHash, randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { jsonOf } from "../slack/http.js";
import type { Access } from "./access.js";
import { type Answer, endpoints } from "./endpoints.js";
import { found, Refusal } from "./records.js";
import type { HostedRepository } from "./repository.js";

export const apiPath = "/api/v3";

export interface Reply {
  status: number;
  headers: Record<string, string>;
  body: string | Buffer;
}

const json = (status: number, value: unknown, headers: Record<string, string> = {}): Reply => ({
  status,
  headers: { "content-type": "application/json; charset=utf-8", ...headers },
  body: JSON.stringify(value),
});

/** 30 to a page unless more is asked for, and never over 100. */
function paged({ list, field, beside }: Extract<Answer, { list: object[] }>, url: URL): Reply {
  const size = Math.min(Number(url.searchParams.get("per_page")) || 30, 100);
  const number = Number(url.searchParams.get("page")) || 1;
  const items = list.slice((number - 1) * size, number * size);
  const next = new URL(url);
  next.searchParams.set("page", String(number + 1));
  const headers: Record<string, string> =
    number * size < list.length ? { link: `<${next.href}>; rel="next"` } : {};
  return json(200, field ? { ...beside, total_count: list.length, [field]: items } : items, headers);
}

/** What every endpoint of GitHub's REST API shares: signing in, limits, pages and conditional requests. */
export class Api {
  readonly #access: Access;
  readonly #repositories: HostedRepository[];
  readonly #logs = new Map<string, { log: string; untilMs: number }>();

  constructor(access: Access, repositories: HostedRepository[]) {
    this.#access = access;
    this.#repositories = repositories;
  }

  answer(request: IncomingMessage, url: URL, input: Buffer): Reply {
    let reply: Reply;
    try {
      reply = this.#route(request, url, input);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { status, message, errors, headers } = error;
      const body = {
        message,
        errors,
        documentation_url: "https://docs.github.com/rest",
        status: String(status),
      };
      reply = json(status, body, headers);
    }
    const { rate, scopes } = this.#access;
    if (reply.status !== 304) rate.remaining = Math.max(0, rate.remaining - 1);
    Object.assign(
      reply.headers,
      this.#access.rateHeaders(),
      scopes && { "x-oauth-scopes": scopes.join(", ") },
    );
    return reply;
  }

  /** The address that a log's redirect gives works for a minute, with no token. */
  download(id: string): Reply {
    const { log = "", untilMs = 0 } = this.#logs.get(id) ?? {};
    const headers = { "content-type": "text/plain; charset=utf-8" };
    return untilMs > Date.now()
      ? { status: 200, headers, body: log }
      : { status: 403, headers, body: "Expired" };
  }

  #route({ method = "", headers }: IncomingMessage, url: URL, input: Buffer): Reply {
    const access = this.#access;
    if (!headers["user-agent"])
      throw new Refusal(403, "Please make sure your request has a User-Agent header");
    const token = headers.authorization?.replace(/^(token|bearer) /i, "");
    const whole = url.pathname.slice(apiPath.length);
    if (method === "POST" && whole === "/app/installations/1/access_tokens") {
      access.demandApp(token);
      const issued = access.issueInstallationToken();
      const expires_at = new Date(issued.expiresAtMs).toISOString();
      return json(201, { token: issued.token, expires_at, permissions: access.permissions });
    }
    const [, name, path = ""] = /^\/repos\/([^/]+\/[^/]+)(.*)$/.exec(whole) ?? [];
    const hosted = this.#repositories.find((one) => one.name === name);
    if (method === "GET" && path === "/installation") {
      access.demandApp(token);
      return json(200, found(hosted && { id: 1, permissions: access.permissions }));
    }

    const caller = access.caller(token);
    const repository = found(hosted);
    access.demandRoom(method === "POST");
    const [, pattern, permission, answerTo] = found(
      endpoints.find(([verb, shape]) => verb === method && shape.test(path)),
    );
    access.demand(caller, permission, method === "GET" ? "read" : "write");
    const body = jsonOf(input.toString());
    if (input.length > 0 && body === undefined) throw new Refusal(400, "Problems parsing JSON");
    const answer = answerTo({
      repository,
      page: `${url.origin}/${repository.name}`,
      login: caller.login,
      path: (pattern.exec(path) ?? []).slice(1).map(decodeURIComponent),
      query: url.searchParams,
      body,
    });
    if ("log" in answer) {
      const id = randomUUID();
      this.#logs.set(id, { log: answer.log, untilMs: Date.now() + 60_000 });
      return { status: 302, headers: { location: `${url.origin}/logs/${id}` }, body: "" };
    }
    const created = method === "POST" && !path.endsWith("/reviews");
    const reply = "list" in answer ? paged(answer, url) : json(created ? 201 : 200, answer.value);
    if (method !== "GET") return reply;
    const etag = `W/"${createHash("sha256").update(caller.token).update(reply.body).digest("hex")}"`;
    return headers["if-none-match"] === etag
      ? { status: 304, headers: { etag }, body: "" }
      : { ...reply, headers: { ...reply.headers, etag } };
  }
}
