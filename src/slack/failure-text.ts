import { type Sentence, sentence } from "../text/sentence.js";
import type { Failure } from "./api.js";

/** A failed call as a clause, for a sentence such as "Tiller could not …: Slack answered not_in_channel". */
export function failureText(failure: Failure): Sentence {
  switch (failure.kind) {
    case "limited":
      return sentence("reading.slackLimited");
    case "refused":
      return sentence("reading.slackRefused", { error: failure.error });
    case "unknown":
      return sentence("reading.slackSilent", { cause: failure.cause });
  }
}
