import { z } from "zod";
import type { Fault } from "../core/kernel/fault.js";
import { type Ending, modelName, type Target } from "./protocol.js";

/** The error type under which playback sends a sentence that is already written for a person. */
export const PLAYBACK_ERROR = "playback_error";

const MAX_QUOTED_CHARS = 300;
const SPEND_CAP = /spend.limit|usage limit|insufficient.(quota|balance)|credit balance|billing.(error|hard)/i;
const LASTING_IN_STREAM = /invalid_request|invalid_prompt|context_length|policy/;
const NEVER_SENT =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH|UND_ERR_CONNECT_TIMEOUT|CERT|UNABLE_TO_VERIFY|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH)/;
/** A gateway answers these for a model that may have run, and been billed, behind it. */
const GATEWAY_STATUSES = new Set([502, 504, 524]);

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

export function isUnbilled({ status, codes }: Failure): boolean {
  return status === null ? NEVER_SENT.test(codes) : !GATEWAY_STATUSES.has(status);
}

export const passing = (cause: string, retryAfterMs: number | null = null): Fault => ({
  kind: "passing",
  cause,
  retryAfterMs,
});
const lasting = (cause: string): Fault => ({ kind: "lasting", cause });

export function faultOfFailure(failure: Failure, target: Target): Fault {
  const { status, codes, message } = failure;
  const { provider, apiKey, keySetting, urlSetting } = target.endpoint;
  const name = modelName(target);
  const said = quote(message, apiKey);

  if (codes.includes(PLAYBACK_ERROR)) return lasting(message.slice(0, 2 * MAX_QUOTED_CHARS));
  if (status === 402 || SPEND_CAP.test(`${codes} ${message}`)) {
    return lasting(`The ${provider} account has reached its spend cap or has no credit; raise it there.`);
  }
  // The vendor's own words are left out here, because they often repeat part of the key.
  if (status === 401) {
    return lasting(`${name} ${apiKey ? "rejected the key" : "needs a key"}; check ${keySetting}.`);
  }
  if (status === 403) return lasting(`${name} denied access (${said}); check what ${keySetting} may use.`);
  if (status === 404) {
    return lasting(`${name} was not found (${said}); check the model's name and ${urlSetting}.`);
  }
  if (status === 429) return passing(`${name} is limiting the rate of requests.`, failure.retryAfterMs);
  if (status === null) {
    if (NEVER_SENT.test(codes)) {
      return passing(`${name} could not be reached (${codes}); if this lasts, check ${urlSetting}.`);
    }
    if (LASTING_IN_STREAM.test(codes)) return lasting(`${name} rejected the request (${said}).`);
    return passing(`${name} broke off before its answer was complete (${said}).`);
  }
  if (status >= 500 || status === 408 || status === 409) {
    return passing(`${name} is overloaded or failing (HTTP ${status}: ${said}).`, failure.retryAfterMs);
  }
  if (status < 400)
    return lasting(`${name} answered with a redirect; put the final address in ${urlSetting}.`);
  return lasting(`${name} rejected the request (${said}).`);
}

function quote(message: string, apiKey: string | null): string {
  const withoutKey = apiKey ? message.replaceAll(apiKey, "[key]") : message;
  return withoutKey.slice(0, MAX_QUOTED_CHARS).replace(/\s+/g, " ").trim().replace(/\.$/, "");
}

export function faultOfEnding(ending: Ending, name: string): Fault {
  switch (ending) {
    case "cutOff":
      return { kind: "cutOff", cause: `${name} ran out of room before it finished its answer.` };
    case "refused":
      return lasting(`${name} refused to answer; reword the request or choose another model.`);
    case "tooLong":
      return lasting(`The work no longer fits the context window of ${name}; choose a larger model.`);
    case "offSchema":
      return { kind: "invalid", cause: `${name} could not keep its answer to the required form.` };
    case "interrupted":
      return passing(`${name} broke off before its answer was complete.`);
  }
}
