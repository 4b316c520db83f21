import type { Fault } from "../core/kernel/fault.js";
import { sentence } from "../text/sentence.js";
import { faultOfEnding, faultOfFailure, isTooLong, isUnbilled, passing, readFailure } from "./faults.js";
import type { Model, ModelReply, ModelRequest, Turn, Usage } from "./model.js";
import { parseAnswer } from "./parse-answer.js";
import { costOf, mostCostOf, type Price } from "./prices.js";
import { modelName, type Protocol, type Target } from "./protocol.js";
import { type TimeLimits, watch } from "./watch.js";

export const LABEL_HEADER = "x-tiller-call";

/** Room for the text that vendors add, unseen, to explain tools and schemas to the model. */
const HIDDEN_PROMPT_TOKENS = 2_000;
/** Vendors scale an image down before they count it, so its cost has a ceiling whatever its size. */
const MAX_IMAGE_TOKENS = 16_384;

const unbilled: Usage = { inputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 0 };

export interface ModelSpec extends Target {
  takesImages: boolean;
  windowTokens: number | null;
  price: Price | undefined;
  limits: TimeLimits;
}

export function modelOver<Body>(protocol: Protocol<Body>, spec: ModelSpec): Model {
  return {
    name: modelName(spec),
    provider: spec.endpoint.provider,
    takesImages: spec.takesImages,
    windowTokens: spec.windowTokens,
    call: (request, signal) => call(protocol, spec, request, signal),
    worstCase: (request) =>
      mostCostOf(spec.price, mostPromptTokens(protocol, request), request.maxOutputTokens),
    cost: (usage) => costOf(spec.price, usage),
  };
}

const failed = (fault: Fault, usage: Usage | null): ModelReply & { ok: false } => ({
  ok: false,
  fault,
  text: "",
  usage,
  tooLong: false,
});

async function call<Body>(
  protocol: Protocol<Body>,
  spec: ModelSpec,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<ModelReply> {
  const name = modelName(spec);
  const stopped = passing(sentence("models.stopped", { name }));
  if (signal.aborted) return failed(stopped, unbilled);

  let body: Body;
  try {
    body = protocol.body({ ...request, turns: request.turns.map(wellFormed) });
  } catch (error) {
    const cause = sentence("models.unbuildable", { name, said: readFailure(error).message });
    return failed({ kind: "lasting", cause }, unbilled);
  }

  const timer = watch(spec.limits, signal);
  try {
    const headers = { [LABEL_HEADER]: encodeURIComponent(JSON.stringify(request.label)) };
    const { turn, usage, ending } = await protocol.send(body, { ...timer, headers });
    if (ending === null) {
      const shape = request.tools.length === 0 ? request.output?.schema : undefined;
      if (shape && protocol.schemaIgnored && !parseAnswer(turn.text, shape).ok) protocol.schemaIgnored();
      return { ok: true, turn, usage };
    }
    // An SDK ends an aborted stream quietly, as if the server had.
    if (ending === "interrupted") timer.signal.throwIfAborted();
    return {
      ok: false,
      fault: faultOfEnding(ending, name),
      text: turn.text,
      usage,
      tooLong: ending === "tooLong",
    };
  } catch (error) {
    if (signal.aborted) return failed(stopped, null);
    const expiry = timer.expiry(name);
    if (expiry) return failed(passing(expiry), null);
    const failure = readFailure(error);
    if (isTooLong(failure)) {
      return { ...failed(faultOfEnding("tooLong", name), unbilled), tooLong: true };
    }
    const complaint = failure.status === 400 || failure.status === 422;
    const adapted = complaint ? protocol.adapt?.(body, failure.message) : null;
    return failed(adapted ?? faultOfFailure(failure, spec), isUnbilled(failure) ? unbilled : null);
  } finally {
    timer.stop();
  }
}

/** Text that was cut can end in half an emoji. Vendors refuse that, and every later turn would resend it. */
function wellFormed(turn: Turn): Turn {
  switch (turn.from) {
    case "user":
      return {
        ...turn,
        parts: turn.parts.map((part) =>
          part.type === "text" ? { ...part, text: part.text.toWellFormed() } : part,
        ),
      };
    case "tools":
      return {
        ...turn,
        results: turn.results.map((result) => ({ ...result, output: result.output.toWellFormed() })),
      };
    case "model":
      return turn;
  }
}

/** No token is shorter than a byte, so the size of the body bounds everything in it but the images. */
function mostPromptTokens<Body>(protocol: Protocol<Body>, request: ModelRequest): number {
  const images = request.turns
    .flatMap((turn) => (turn.from === "user" ? turn.parts : []))
    .filter((part) => part.type === "image");
  const imageBytes = images.reduce((sum, image) => sum + image.base64.length, 0);
  const textBytes = Buffer.byteLength(JSON.stringify(protocol.body(request))) - imageBytes;
  return textBytes + images.length * MAX_IMAGE_TOKENS + HIDDEN_PROMPT_TOKENS;
}
