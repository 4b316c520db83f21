import { setTimeout as sleep } from "node:timers/promises";
import { WebAPIHTTPError, WebAPIPlatformError, WebAPIRateLimitedError, WebClient } from "@slack/web-api";
import type { Logger } from "pino";
import { z } from "zod";
import { SetupError } from "../core/setup-error.js";
import type { Store } from "../store/store.js";
import { say } from "../text/sentence.js";
import { failureText } from "./failure-text.js";
import { Pacing } from "./pacing.js";
import { sdkLogger } from "./sdk-logger.js";

/** Every dotted path to a function in the SDK's client, with that function: `["chat.update", …]`. */
type Paths<Node, Path extends string> = Node extends (...args: never[]) => unknown
  ? [Path, Node]
  : { [Key in keyof Node & string]: Paths<Node[Key], `${Path}.${Key}`> }[keyof Node & string];
type Family = "auth" | "chat" | "conversations" | "files" | "reactions" | "usergroups" | "users" | "views";
type Methods = { [Entry in { [F in Family]: Paths<WebClient[F], F> }[Family] as Entry[0]]: Entry[1] };

/** `files.uploadV2` is left out because it is three calls, each with its own limit and outcome. */
export type Method = Exclude<keyof Methods, "files.uploadV2">;
export type Args<M extends Method> = NonNullable<Parameters<Methods[M]>[0]>;
export type Reply<M extends Method> = Awaited<ReturnType<Methods[M]>>;

export type Failure =
  /** It did not happen. */
  | { ok: false; kind: "limited"; retryAfterMs: number }
  /** It did not happen, and `error` is Slack's code for why. */
  | { ok: false; kind: "refused"; error: string }
  /** The network, a timeout or a fault inside Slack: it may have happened. */
  | { ok: false; kind: "unknown"; cause: string };
export type Outcome<T> = { ok: true; value: T } | Failure;

export interface CallOptions {
  /** Low priority: leaves part of the rate limit free for calls that someone is waiting for. */
  progress?: boolean;
}

export interface Identity {
  team: string;
  enterprise: string | null;
  botUser: string;
  botId: string;
  /** Ends in a slash. */
  workspaceUrl: string;
  scopes: string[];
}

export interface SlackApi {
  readonly identity: Identity;
  /** Where the Web API is, which for a local Slack is also where its response URLs are. */
  readonly url: string;
  /** One request at most: it never retries, and never sleeps for a rate limit. */
  call<M extends Method>(method: M, args: Args<M>, options?: CallOptions): Promise<Outcome<Reply<M>>>;
  /** The header that opens a private file, or null for an address that must not see the token. */
  authorizationFor(url: URL): string | null;
}

export interface SlackSettings {
  botToken: string;
  apiUrl?: string | undefined;
  store: Store;
  logger: Logger;
  /** Multiplies every rate limit, for a local Slack whose limits are sped up as much. */
  rateScale?: number | undefined;
}

export const slackApiUrl = "https://slack.com/api/";

const timeoutMs = 15_000;
const retryAfterUnstatedMs = 10_000;
const identityWaitsMs = [250, 1000];
/** A modal's trigger id lasts three seconds, so these cannot wait for the rate limiter. */
const unpaced = new Set<Method>(["views.open", "views.push", "views.update", "auth.test"]);
/** Slack's reference warns that some of the operation may have succeeded before these. */
const inconclusive = new Set(["internal_error", "fatal_error", "service_unavailable", "request_timeout"]);
const fileOrigin = /^https:\/\/files(-[a-z]+)?\.slack(-gov)?\.com$/;

export async function connectSlack(settings: SlackSettings): Promise<SlackApi> {
  const { botToken, apiUrl = slackApiUrl, store, logger, rateScale } = settings;
  const apiOrigin = checkedOrigin(botToken, apiUrl);
  const pacing = new Pacing(store, logger, rateScale);
  const client = new WebClient(botToken, {
    slackApiUrl: apiUrl,
    timeout: timeoutMs,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    maxRequestConcurrency: Number.POSITIVE_INFINITY,
    logger: sdkLogger(logger),
  });

  const call: SlackApi["call"] = async (method, args, { progress = false } = {}) => {
    const fields: Record<string, unknown> = { ...args };
    const channel = typeof fields.channel === "string" ? fields.channel : undefined;
    const paced = !unpaced.has(method);
    const waitMs = paced ? await pacing.take(method, channel, progress) : 0;
    if (waitMs > 0) return { ok: false, kind: "limited", retryAfterMs: waitMs };
    try {
      return { ok: true, value: (await client.apiCall(method, fields)) as Reply<typeof method> };
    } catch (error) {
      const failure = failureOf(error);
      logger.debug({ method, channel, failure }, "A Slack call failed");
      if (paced && failure.kind === "limited") await pacing.close(method, channel, failure.retryAfterMs);
      return failure;
    }
  };

  return {
    identity: identityOf(await askIdentity(call), apiOrigin),
    url: apiUrl,
    call,
    authorizationFor: (url) =>
      url.origin === apiOrigin || fileOrigin.test(url.origin) ? `Bearer ${botToken}` : null,
  };
}

function checkedOrigin(botToken: string, apiUrl: string): string {
  // fetch quotes a malformed header in its error, which would put the token in a log.
  if (!/^[\x21-\x7e]+$/.test(botToken)) {
    throw new SetupError("SLACK_BOT_TOKEN is empty or holds a space or stray character: copy it again.");
  }
  const url = URL.parse(apiUrl);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new SetupError("SLACK_API_URL must be a plain http(s) address that ends in /api/, or be unset.");
  }
  return url.origin;
}

/** One passing fault at Slack should not stop a start-up. */
async function askIdentity(call: SlackApi["call"]): Promise<Outcome<unknown>> {
  for (const waitMs of identityWaitsMs) {
    const outcome = await call("auth.test", {});
    if (outcome.ok || outcome.kind === "refused") return outcome;
    await sleep(waitMs);
  }
  return call("auth.test", {});
}

const AuthTest = z.object({
  team_id: z.string(),
  enterprise_id: z.string().nullish(),
  user_id: z.string(),
  bot_id: z.string(),
  url: z.string(),
  response_metadata: z.object({ scopes: z.array(z.string()).default([]) }),
});

function identityOf(outcome: Outcome<unknown>, apiOrigin: string): Identity {
  const remedy = "set it to the Bot User OAuth Token (xoxb-…) on the app's OAuth & Permissions page";
  if (!outcome.ok) {
    if (outcome.kind === "refused" && outcome.error !== "unknown_method") {
      throw new SetupError(`Slack refused SLACK_BOT_TOKEN (${outcome.error}): ${remedy}.`);
    }
    throw new SetupError(
      `${say(failureText(outcome))} at ${apiOrigin}: check the network, HTTPS_PROXY if you need a proxy, and that SLACK_API_URL is unset or ends in /api/.`,
    );
  }
  const { data } = AuthTest.safeParse(outcome.value);
  if (!data) throw new SetupError(`SLACK_BOT_TOKEN is not a bot's token: ${remedy}.`);
  return {
    team: data.team_id,
    enterprise: data.enterprise_id || null,
    botUser: data.user_id,
    botId: data.bot_id,
    workspaceUrl: data.url.replace(/\/?$/, "/"),
    scopes: data.response_metadata.scopes,
  };
}

function failureOf(error: unknown): Failure {
  const limited = (retryAfterMs: number): Failure => ({ ok: false, kind: "limited", retryAfterMs });
  const unknown = (cause: string): Failure => ({ ok: false, kind: "unknown", cause });
  if (error instanceof WebAPIRateLimitedError) return limited(error.retryAfter * 1000);
  if (error instanceof WebAPIHTTPError) return unknown(`HTTP ${error.statusCode}`);
  if (error instanceof WebAPIPlatformError) {
    // The SDK reports a body that is not JSON, such as a proxy's page, as if it were an error code.
    const code = /^[\w.-]{1,100}$/.exec(error.data.error ?? "")?.[0];
    if (code === undefined) return unknown("the reply was not from Slack's API");
    if (code === "ratelimited" || code === "rate_limited") return limited(retryAfterUnstatedMs);
    return inconclusive.has(code) ? unknown(code) : { ok: false, kind: "refused", error: code };
  }
  if (!(error instanceof Error)) throw error;
  // The SDK has no error class for a 429 that lacks Retry-After.
  if (error.message.startsWith("Retry header")) return limited(retryAfterUnstatedMs);
  const root = error.cause instanceof Error ? error.cause : error;
  return unknown(root.cause instanceof Error && root.cause.message ? root.cause.message : root.message);
}
