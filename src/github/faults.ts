import { JobFault } from "../core/kernel/fault.js";
import { sentence } from "../text/sentence.js";

interface Refused {
  message: string;
  response?: { status: number; headers: Record<string, string | undefined> };
}

/** 0 when there was no answer. */
export function statusOf(error: unknown): number {
  return (error as Refused).response?.status ?? 0;
}

/** In the order that GitHub asks clients to read these headers. Null if this is no rate limit. */
function rateLimitMs({ message, response }: Refused): number | null {
  if (response?.status !== 403 && response?.status !== 429) return null;
  const { headers, status } = response;
  if (headers["retry-after"]) return Number(headers["retry-after"]) * 1000;
  if (headers["x-ratelimit-remaining"] === "0")
    return Math.max(1000, Number(headers["x-ratelimit-reset"]) * 1000 - Date.now());
  return status === 429 || /rate limit/i.test(message) ? 60_000 : null;
}

export function faultOf(error: unknown, repository: string): JobFault {
  const refused = error as Refused;
  const status = statusOf(error);
  const said = refused.message.replace(/ - https:\S+$/, "").slice(0, 500);
  const retryAfterMs = rateLimitMs(refused);
  if (retryAfterMs !== null)
    return new JobFault({ kind: "passing", cause: sentence("github.rateLimited"), retryAfterMs });
  if (status === 0 || status >= 500)
    return new JobFault({ kind: "passing", cause: sentence("github.unreachable", { said }), retryAfterMs });
  const needs = refused.response?.headers["x-accepted-github-permissions"] ?? "";
  const cause =
    status === 401
      ? sentence("github.badCredentials", { said })
      : status === 403 || status === 404
        ? sentence("github.notPermitted", { repository, said, needs })
        : sentence("github.refused", { said });
  return new JobFault({ kind: "lasting", cause });
}
