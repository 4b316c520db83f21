import { z } from "zod";
import type { Fault } from "../core/kernel/fault.js";
import { sentence, Text } from "../text/sentence.js";
import { type Ending, modelName, type Target } from "./protocol.js";

/** The error type under which playback sends a sentence that is already written for a person. */
export const PLAYBACK_ERROR = "playback_error";

const MAX_QUOTED_CHARS = 300;
const SPEND_CAP = /spend.limit|usage limit|insufficient.(quota|balance)|credit balance|billing.(error|hard)/i;
const LASTING_IN_STREAM = /invalid_request|invalid_prompt|policy/;
const TOO_LONG =
  /context.(length|size|window|limit)|(prompt|input) is too long|maximum (prompt|model) length|input token count|request_too_large/i;
const NEVER_SENT =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|CERT|UNABLE_TO_VERIFY|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/;
/** Breaks in a stream that are the vendor's or the network's doing. Any other may be this request's, and recur. */
const OUTAGE_IN_STREAM = /overload|unavailable|rate.limit|ECONNRESET|UND_ERR/i;
const CAP_TOO_HIGH =
  /max_(completion_|output_)?tokens.*(too (large|high|big)|at most|less than|maximum|exceed|range|<=)/is;
const SMALLEST_OUTPUT_CAP = 1_000;

const text = z.string().catch("");
/** What the two SDKs' errors have in common. */
const SdkError = z.object({
  status: z.number().nullable().catch(null),
  headers: z.instanceof(Headers).nullable().catch(null),
  type: text,
  code: text,
  errorCode: text,
  message: text,
  apiMessage: text,
  error: z.object({ message: text }).catch({ message: "" }),
});

export interface Failure {
  status: number | null;
  /** The vendor's type and code for the error, and the system's code for a network error. */
  codes: string;
  message: string;
  retryAfterMs: number | null;
}

export function readFailure(thrown: unknown): Failure {
  const error = SdkError.parse(thrown instanceof Error ? thrown : { message: String(thrown) });
  return {
    status: error.status,
    codes: [error.type, error.code, error.errorCode, networkCode(thrown)].filter(Boolean).join(" "),
    message: error.apiMessage || error.error.message || error.message,
    retryAfterMs: error.headers && retryAfterMs(error.headers),
  };
}

function networkCode(thrown: unknown): string {
  let cause = thrown instanceof Error ? thrown.cause : null;
  for (let depth = 0; depth < 4 && cause instanceof Error; depth++, cause = cause.cause) {
    if ("code" in cause) return String(cause.code);
  }
  return "";
}

function retryAfterMs(headers: Headers): number | null {
  const after = headers.get("retry-after") ?? "";
  const readings = [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    Date.parse(after) - Date.now(),
  ];
  const ms = readings.find(Number.isFinite);
  return ms === undefined ? null : Math.max(0, Math.ceil(ms));
}

/** Servers agree on neither a status nor a code for this, so their words decide. A rate limit can use the same words. */
export function isTooLong({ status, codes, message }: Failure): boolean {
  if (status === 429 || codes.includes(PLAYBACK_ERROR)) return false;
  return status === 413 || TOO_LONG.test(`${codes} ${message}`);
}

export function isUnbilled({ status, codes }: Failure): boolean {
  return status !== null || NEVER_SENT.test(codes);
}

/** If the complaint is that the model cannot write `sent` tokens, a cap to try: the one it names, or else half. */
export function outputCapIn(complaint: string, sent: number): number | null {
  if (!CAP_TOO_HIGH.test(complaint) || sent < 2 * SMALLEST_OUTPUT_CAP) return null;
  const named = (complaint.match(/(?<![\w-])\d+(,\d{3})*(?![\w-])/g) ?? [])
    .map((digits) => Number(digits.replaceAll(",", "")))
    .filter((tokens) => tokens >= SMALLEST_OUTPUT_CAP && tokens < sent);
  return named.length > 0 ? Math.max(...named) : Math.floor(sent / 2);
}

export const passing = (cause: Text, retryAfterMs: number | null = null): Fault => ({
  kind: "passing",
  cause,
  retryAfterMs,
});
export const outage = (cause: Text, retryAfterMs: number | null = null): Fault => ({
  kind: "passing",
  cause,
  retryAfterMs,
  outage: true,
});
const lasting = (cause: Text): Fault => ({ kind: "lasting", cause });

export function faultOfFailure(failure: Failure, target: Target): Fault {
  const { status, codes, message } = failure;
  const { provider, apiKey, keySetting, urlSetting } = target.endpoint;
  const name = modelName(target);
  const said = quote(message, apiKey);

  if (codes.includes(PLAYBACK_ERROR)) return lasting(message.slice(0, 2 * MAX_QUOTED_CHARS));
  if (status === 402 || SPEND_CAP.test(`${codes} ${message}`)) {
    return lasting(sentence("models.spendCap", { provider }));
  }
  // The vendor's own words are left out here, because they often repeat part of the key.
  if (status === 401) {
    return lasting(
      sentence(apiKey ? "models.keyRejected" : "models.keyMissing", { name, setting: keySetting }),
    );
  }
  if (status === 403) return lasting(sentence("models.denied", { name, said, setting: keySetting }));
  if (status === 404) {
    return lasting(sentence("models.notFound", { name, said, setting: urlSetting }));
  }
  if (status === 429) return outage(sentence("models.rateLimited", { name }), failure.retryAfterMs);
  if (status === null) {
    if (NEVER_SENT.test(codes)) {
      return outage(sentence("models.unreachable", { name, said: codes, setting: urlSetting }));
    }
    if (LASTING_IN_STREAM.test(codes)) return lasting(sentence("models.rejected", { name, said }));
    const cause = sentence("models.brokeOff", { name, said });
    return OUTAGE_IN_STREAM.test(`${codes} ${message}`) ? outage(cause) : passing(cause);
  }
  if (status >= 500 || status === 408 || status === 409) {
    return outage(sentence("models.failing", { name, said, status }), failure.retryAfterMs);
  }
  if (status < 400) return lasting(sentence("models.redirected", { name, setting: urlSetting }));
  return lasting(sentence("models.rejected", { name, said }));
}

function quote(message: string, apiKey: string | null): string {
  const withoutKey = apiKey ? message.replaceAll(apiKey, "[key]") : message;
  return withoutKey.slice(0, MAX_QUOTED_CHARS).replace(/\s+/g, " ").trim().replace(/\.$/, "");
}

export function faultOfEnding(ending: Ending, name: string): Fault {
  if (typeof ending === "object")
    return passing(sentence("models.brokeOff", { name, said: quote(ending.unknown, null) }));
  switch (ending) {
    case "cutOff":
      return { kind: "cutOff", cause: sentence("models.cutOff", { name }) };
    case "refused":
      return lasting(sentence("models.refused", { name }));
    case "tooLong":
      return lasting(sentence("models.tooLong", { name }));
    case "offSchema":
      return { kind: "invalid", cause: sentence("models.offSchema", { name }) };
    case "interrupted":
      return passing(sentence("models.brokeOff", { name, said: null }));
  }
}
