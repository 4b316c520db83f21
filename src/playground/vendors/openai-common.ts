import { z } from "zod";
import { type Dialect, need, Rejection } from "./dialect.js";

export const Effort = z.enum(["none", "minimal", "low", "medium", "high", "xhigh", "max"]);

export const REFUSAL = "I cannot help with that request.";

/** OpenAI's reasoning models. Any other id stands for a model on a compatible server. */
export const reasons = (model: string): boolean => /^gpt-[5-9]/.test(model);

/** GPT-5.6 changed the rules for caching, and for tools on Chat Completions. */
export const since56 = (model: string): boolean => /^gpt-(5\.[6-9]|[6-9])/.test(model);

export function checkReasoning(
  model: string,
  effort: string | undefined,
  sampling: (number | undefined)[],
): void {
  if (!reasons(model)) return;
  const tooLow = /^gpt-6.*(astra|sol)/.test(model) && (effort === "none" || effort === "minimal");
  need(!tooLow, `Unsupported value: '${effort}' is not supported with the '${model}' model.`);
  need(
    effort === "none" || sampling.every((value) => value === undefined),
    "Unsupported parameter: 'temperature' and 'top_p' are not supported with this model.",
  );
}

const codes: Record<number, string> = {
  401: "invalid_api_key",
  404: "model_not_found",
  429: "rate_limit_exceeded",
};

export const openAiErrors: Pick<Dialect, "errorBody" | "spendCap"> = {
  errorBody: ({ status, type, message }) => ({
    error: {
      message,
      type: type ?? (status >= 500 ? "server_error" : "invalid_request_error"),
      param: null,
      code: type ?? codes[status] ?? null,
    },
  }),
  spendCap: new Rejection("You exceeded your current quota.", 429, "insufficient_quota"),
};
