import type { Failure } from "../api.js";
import type { SendAttempt } from "./attempt.js";

/** Files are given up within a minute, since a card that someone is waiting for comes after them. */
export const maxTries = { files: 5, message: 10 };

/**
 * Slack answers some requests with a passing fault every time. This counts one, and at the bound turns it
 * into a refusal, which the thread is told of. An outage is nobody's fault, and is waited out uncounted.
 */
export async function bounded(
  { api, record }: SendAttempt,
  subject: string,
  failure: Failure,
  limit: number = maxTries.message,
): Promise<Failure> {
  if (failure.kind !== "unknown" || !(await api.call("auth.test", {})).ok) return failure;
  const tries = (record.value.tries[subject] ?? 0) + 1;
  await record.note((sent) => {
    if (tries < limit) sent.tries[subject] = tries;
    else [sent.tries, sent.failures] = [{}, 0];
  });
  return tries < limit ? failure : { ok: false, kind: "refused", error: failure.cause };
}
