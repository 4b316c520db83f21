import type { createAppAuth } from "@octokit/auth-app";
import type { Octokit } from "@octokit/core";
import { LRUCache } from "lru-cache";
import { z } from "zod";
import { sure } from "../core/kernel/decision.js";
import { JobFault } from "../core/kernel/fault.js";
import { sentence } from "../text/sentence.js";
import { faultOf, statusOf } from "./faults.js";
import { type GitHubSettings, publicApiUrl } from "./settings.js";

const timeoutMs = 30_000;
const maxPages = 30;
const refusalKeptMs = 10 * 60_000;

const Installation = z.object({ id: z.number(), permissions: z.record(z.string(), z.string()) });

interface Connection {
  request: Octokit["request"];
  appAuth: ReturnType<typeof createAppAuth> | null;
}

interface Page {
  data: unknown;
  headers: Record<string, string | number | undefined>;
}

/** One repository's part of GitHub's REST API. Paths start after `/repos/owner/name`. Failures are `JobFault`s. */
export class GitHubClient {
  /** As `owner/name`. */
  readonly repository: string;
  readonly settings: GitHubSettings;
  #connection: Promise<Connection> | undefined;
  /** GitHub does not count a request that it answers with "not modified", which keeps polling cheap. */
  readonly #pages = new LRUCache<string, Page>({
    maxSize: 16 * 2 ** 20,
    sizeCalculation: ({ data }) => JSON.stringify(data).length,
  });
  /** Every refusal counts against the rate limit, so polling does not ask again at once. */
  readonly #refused = new LRUCache<string, true>({ max: 1000, ttl: refusalKeptMs });
  #installationId: number | null = null;
  #blockedUntilMs = 0;

  constructor(repository: string, settings: GitHubSettings) {
    this.repository = repository;
    this.settings = settings;
  }

  get signsIn(): boolean {
    return this.settings.app !== undefined || this.settings.token !== undefined;
  }

  /** For the API and for git. An App's lasts an hour and covers this repository alone. */
  async token(): Promise<string | undefined> {
    if (!this.settings.app) return this.settings.token;
    const installationId = (this.#installationId ??= (await this.installation()).id);
    const repositoryNames = this.repository.split("/").slice(1);
    try {
      return (await (await this.#appAuth())({ type: "installation", installationId, repositoryNames })).token;
    } catch (error) {
      // An App that is installed again has a new id.
      this.#installationId = null;
      throw faultOf(error, this.repository);
    }
  }

  /** The App's installation on this repository. */
  async installation(): Promise<z.infer<typeof Installation>> {
    const { token } = await (await this.#appAuth())({ type: "app" });
    const page = await this.#send("GET", this.#url("/installation"), { token, expected: [404] });
    if (typeof page !== "number") return Installation.parse(page.data);
    const cause = sentence("github.notInstalled", { repository: this.repository });
    throw new JobFault({ kind: "lasting", cause });
  }

  async get<T>(path: string, schema: z.ZodType<T>): Promise<T> {
    return schema.parse((await this.page(path)).data);
  }

  /** Null if there is no such thing. */
  async find<T>(path: string, schema: z.ZodType<T>): Promise<T | null> {
    const page = await this.#read(this.#url(path), [404, 410]);
    return typeof page === "number" ? null : schema.parse(page.data);
  }

  async page(path: string): Promise<Page> {
    return (await this.#read(this.#url(path), [])) as Page;
  }

  /** Every page of a list. `field` names the list where GitHub wraps it in an object. */
  list<T>(path: string, item: z.ZodType<T>, field?: string): Promise<T[]> {
    return this.#list(path, item, field, []);
  }

  /** Empty if the token may not read the list. */
  async listIfPermitted<T>(path: string, item: z.ZodType<T>, field?: string): Promise<T[]> {
    return this.#refused.has(path) ? [] : this.#list(path, item, field, [403, 404]);
  }

  async #list<T>(
    path: string,
    item: z.ZodType<T>,
    field: string | undefined,
    refusals: number[],
  ): Promise<T[]> {
    const items: T[] = [];
    const first = this.#url(`${path}${path.includes("?") ? "&" : "?"}per_page=100`);
    for (let number = 1; number <= maxPages; number++) {
      // The address is built here and not taken from the Link header, so the token goes nowhere else.
      const answer = await this.#read(`${first}&page=${number}`, refusals);
      if (typeof answer === "number") {
        this.#refused.set(path, true);
        return [];
      }
      const { data, headers } = answer;
      const page = z.array(item).parse(field ? (data as Record<string, unknown>)[field] : data);
      items.push(...page);
      // A full page that is unchanged may since have gained a successor, which its kept header cannot show.
      if (!String(headers.link).includes('rel="next"') && page.length < 100) break;
    }
    return items;
  }

  /** Sent once, and never retried. */
  async write<T>(method: "POST" | "PATCH", path: string, data: object, schema: z.ZodType<T>): Promise<T> {
    const page = await this.#send(method, this.#url(path), { token: await this.token(), data, expected: [] });
    return schema.parse((page as Page).data);
  }

  /** False if the token lacks the permission. A write is sent empty, which GitHub refuses as invalid after that test. */
  async permits(method: "GET" | "POST", path: string): Promise<boolean> {
    const options = { token: await this.token(), expected: [403, 404, 422] };
    const page = await this.#send(
      method,
      this.#url(path),
      method === "GET" ? options : { ...options, data: {} },
    );
    return page !== 403 && page !== 404;
  }

  #connect(): Promise<Connection> {
    return (this.#connection ??= connect(this.settings));
  }

  async #appAuth(): Promise<ReturnType<typeof createAppAuth>> {
    return sure((await this.#connect()).appAuth, "a GitHub App");
  }

  #url(path: string): string {
    return `/repos/${this.repository}${path}`;
  }

  async #read(url: string, expected: number[]): Promise<Page | number> {
    const kept = this.#pages.get(url);
    const etag = kept?.headers.etag?.toString();
    const page = await this.#send("GET", url, {
      token: await this.token(),
      etag,
      expected: [304, ...expected],
    });
    if (page === 304 && kept) return kept;
    if (typeof page !== "number" && page.headers.etag) this.#pages.set(url, page);
    return page;
  }

  /** Gives the status alone when it is one of the `expected` refusals. */
  async #send(
    method: string,
    url: string,
    options: { token: string | undefined; etag?: string | undefined; data?: object; expected: number[] },
  ): Promise<Page | number> {
    const { token, etag, data, expected } = options;
    // GitHub bans a client that goes on asking while it is limited.
    const retryAfterMs = this.#blockedUntilMs - Date.now();
    if (retryAfterMs > 0)
      throw new JobFault({ kind: "passing", cause: sentence("github.rateLimited"), retryAfterMs });
    const headers = {
      "x-github-api-version": "2022-11-28",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(etag && { "if-none-match": etag }),
    };
    const { request } = await this.#connect();
    try {
      return await request({ method, url, headers, ...(data && { data }) });
    } catch (error) {
      const failure = faultOf(error, this.repository);
      const { fault } = failure;
      if (fault.kind === "passing" && fault.retryAfterMs !== null)
        this.#blockedUntilMs = Date.now() + fault.retryAfterMs;
      else if (expected.includes(statusOf(error))) return statusOf(error);
      throw failure;
    }
  }
}

/** The libraries load at the first request, so a Tiller that never reaches GitHub starts without them. */
async function connect({ app, apiUrl = publicApiUrl }: GitHubSettings): Promise<Connection> {
  const [core, auth] = await Promise.all([import("@octokit/core"), import("@octokit/auth-app")]);
  const baseUrl = apiUrl.replace(/\/$/, "");
  const { request } = new core.Octokit({ baseUrl, userAgent: "tiller", request: { fetch: fetchInTime } });
  return {
    request,
    appAuth: app ? auth.createAppAuth({ appId: app.id, privateKey: app.privateKey, request }) : null,
  };
}

function fetchInTime(url: string, init: RequestInit): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(timeoutMs) });
}
