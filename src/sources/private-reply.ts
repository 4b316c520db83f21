import type { Outcome } from "../slack/api.js";
import type { Context } from "./context.js";
import type { PrivateReply } from "./entries.js";
import type { Reply } from "./replies.js";

const timeoutMs = 10_000;
const hookOrigin = /^https:\/\/hooks\.slack(-gov)?\.com$/;

/** Tries each way to reach the person until one does not refuse. */
export async function sendPrivately(context: Context, reply: PrivateReply): Promise<Outcome<unknown>> {
  const { replaces = false, ...message }: Reply = reply.message;
  const { api } = context;
  const { user, channel, thread, responseUrl } = reply.to;
  const body = { ...message, parse: "none" } as const;
  const inThread = thread === null ? {} : { thread_ts: thread };
  const placing = replaces
    ? { replace_original: true }
    : { response_type: "ephemeral", replace_original: false };
  const respond = responseUrl !== null && (() => respondAt(context, responseUrl, { ...message, ...placing }));
  const postEphemeral =
    channel !== null && (() => api.call("chat.postEphemeral", { ...body, ...inThread, channel, user }));
  const write = (): Promise<Outcome<unknown>> =>
    api.call("chat.postMessage", { ...body, channel: user, unfurl_links: false, unfurl_media: false });

  // A response URL works where the bot is no member, but only an ephemeral is sure to be in the thread.
  for (const send of thread === null ? [respond, postEphemeral] : [postEphemeral, respond]) {
    const outcome = send && (await send());
    if (outcome && (outcome.ok || outcome.kind !== "refused")) return outcome;
  }
  return write();
}

async function respondAt({ api }: Context, address: string, message: object): Promise<Outcome<null>> {
  const origin = URL.parse(address)?.origin ?? "";
  if (origin !== new URL(api.url).origin && !hookOrigin.test(origin))
    return { ok: false, kind: "refused", error: "foreign_response_url" };
  try {
    const response = await fetch(address, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(message),
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    });
    await response.body?.cancel();
    if (response.ok) return { ok: true, value: null };
    const cause = `HTTP ${response.status}`;
    const passing = response.status === 429 || response.status >= 500;
    return passing ? { ok: false, kind: "unknown", cause } : { ok: false, kind: "refused", error: cause };
  } catch {
    return { ok: false, kind: "unknown", cause: "no reply" };
  }
}
