import { createVerify, randomUUID } from "node:crypto";
import { z } from "zod";
import { jsonOf } from "../slack/http.js";
import { Refusal } from "./records.js";

const hourMs = 3_600_000;

export type Permissions = Record<string, "read" | "write">;

export const allPermissions: Permissions = {
  metadata: "read",
  contents: "write",
  pull_requests: "write",
  workflows: "write",
  actions: "read",
  statuses: "read",
  checks: "read",
};

export interface Caller {
  token: string;
  login: string;
  expiresAtMs: number;
}

export interface AccessOptions {
  /** A fine-grained personal token, or a classic one if `scopes` are given. */
  token: string;
  scopes?: string[] | undefined;
  app?: { id: string; publicKey: string } | undefined;
  permissions?: Permissions | undefined;
}

const Claims = z.object({ iss: z.coerce.string(), iat: z.number(), exp: z.number() });

/** Who may do what, and how often. Tests change its fields to withdraw a permission or use up a limit. */
export class Access {
  permissions: Permissions;
  readonly scopes: string[] | undefined;
  /** The hourly allowance. An answer of "not modified" takes nothing from it. */
  rate = { remaining: 5000, resetAtMs: Date.now() + hourMs };
  readonly #app: AccessOptions["app"];
  readonly #callers: Caller[];
  #createdAtMs: number[] = [];

  constructor({ token, scopes, app, permissions = allPermissions }: AccessOptions) {
    this.permissions = { ...permissions };
    this.scopes = scopes;
    this.#app = app;
    this.#callers = [{ token, login: "tiller", expiresAtMs: Infinity }];
  }

  /** Repositories are private, and GitHub does not admit to a stranger that one exists. */
  caller(token: string | undefined): Caller {
    if (token === undefined) throw new Refusal(404, "Not Found");
    const caller = this.#callers.find((known) => known.token === token && known.expiresAtMs > Date.now());
    if (!caller) throw new Refusal(401, "Bad credentials");
    return caller;
  }

  /** The App itself signs in with a token that it has signed, good for ten minutes at most. */
  demandApp(token: string = ""): void {
    const [header = "", payload = "", signature = ""] = token.split(".");
    const claims = Claims.safeParse(jsonOf(Buffer.from(payload, "base64url").toString())).data;
    const now = Date.now() / 1000;
    const valid =
      this.#app &&
      claims?.iss === this.#app.id &&
      claims.iat <= now &&
      claims.exp > now &&
      claims.exp <= now + 600 &&
      createVerify("RSA-SHA256")
        .update(`${header}.${payload}`)
        .verify(this.#app.publicKey, signature, "base64url");
    if (!valid) throw new Refusal(401, "A JSON web token could not be decoded");
  }

  issueInstallationToken(): Caller {
    const caller = {
      token: `dummy-installation-${randomUUID()}`,
      login: "tiller[bot]",
      expiresAtMs: Date.now() + hourMs,
    };
    this.#callers.push(caller);
    return caller;
  }

  has(permission: string, level: "read" | "write"): boolean {
    return this.permissions[permission] === "write" || this.permissions[permission] === level;
  }

  demand({ login }: Caller, permission: string, level: "read" | "write"): void {
    const isApp = login.endsWith("[bot]");
    // No fine-grained token can be given Checks.
    const isOffered = permission !== "checks" || isApp || this.scopes !== undefined;
    if (permission === "metadata" || (isOffered && this.has(permission, level))) return;
    const by = isApp ? "integration" : "personal access token";
    const headers = { "x-accepted-github-permissions": `${permission}=${level}` };
    throw new Refusal(403, `Resource not accessible by ${by}`, { headers });
  }

  /** The hourly limit, and the secondary one of 80 new things a minute. */
  demandRoom(creates: boolean): void {
    const now = Date.now();
    if (now >= this.rate.resetAtMs) this.rate = { remaining: 5000, resetAtMs: now + hourMs };
    if (this.rate.remaining <= 0) throw new Refusal(403, "API rate limit exceeded");
    if (!creates) return;
    this.#createdAtMs = this.#createdAtMs.filter((atMs) => atMs > now - 60_000);
    if (this.#createdAtMs.length >= 80)
      throw new Refusal(403, "You have exceeded a secondary rate limit", {
        headers: { "retry-after": "60" },
      });
    this.#createdAtMs.push(now);
  }

  rateHeaders(): Record<string, string> {
    return {
      "x-ratelimit-limit": "5000",
      "x-ratelimit-remaining": String(this.rate.remaining),
      "x-ratelimit-reset": String(Math.ceil(this.rate.resetAtMs / 1000)),
    };
  }
}
