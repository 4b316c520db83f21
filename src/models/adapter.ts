import type { Fault } from "../core/kernel/fault.js";
import { meteredCost } from "../core/kernel/meter.js";
import { atLeast, atMost, plus, type Spend } from "../core/kernel/spend.js";
import { sentence } from "../text/sentence.js";
import { cutTo } from "./cut-prompt.js";
import {
  type Failure,
  faultOfEnding,
  faultOfFailure,
  isTooLong,
  isUnbilled,
  outage,
  outputCapIn,
  passing,
  readFailure,
} from "./faults.js";
import type { Model, ModelReply, ModelRequest, Outcome, Quote, Turn, Usage } from "./model.js";
import { parseAnswer } from "./parse-answer.js";
import { costOf, knownPrices, noUsage, type Price } from "./prices.js";
import { bytesOf, LIKELY_BYTES_PER_TOKEN, promptSize, textsOf } from "./prompt-size.js";
import { modelName, type Protocol, type Received, type Target } from "./protocol.js";
import { quoteOf } from "./quote.js";
import type { Slots } from "./slots.js";
import { withoutThinking } from "./thinking.js";
import { type TimeLimits, watch } from "./watch.js";

export const LABEL_HEADER = "x-tiller-call";

export interface ModelSpec extends Target {
  takesImages: boolean;
  windowTokens: number | null;
  price: Price | undefined;
  limits: TimeLimits;
  /** Shared by the models of a server that takes only so many calls at once. */
  slots?: Slots | undefined;
}

export function modelOver<Body>(protocol: Protocol<Body>, spec: ModelSpec): Model {
  return new Adapter(protocol, spec);
}

const failed = (fault: Fault, usage: Usage | null): Outcome & { ok: false } => ({
  ok: false,
  fault,
  text: "",
  usage,
  tooLong: false,
});

class Adapter<Body> implements Model {
  readonly name: string;
  readonly provider: string;
  readonly takesImages: boolean;
  readonly windowTokens: number | null;
  readonly #protocol: Protocol<Body>;
  readonly #spec: ModelSpec;
  /** Lowered when the server says that the model cannot write as much. */
  #mostOutputTokens = Infinity;

  constructor(protocol: Protocol<Body>, spec: ModelSpec) {
    this.name = modelName(spec);
    this.provider = spec.endpoint.provider;
    this.takesImages = spec.takesImages;
    this.windowTokens = spec.windowTokens;
    this.#protocol = protocol;
    this.#spec = spec;
  }

  quote(request: ModelRequest): Quote {
    const size = promptSize(this.#spec, request, () => this.#protocol.body(request));
    return quoteOf(this.#spec.price, size, request);
  }

  cost(usage: Usage): Spend {
    return costOf(this.#spec.price, usage);
  }

  async call(given: ModelRequest, signal: AbortSignal): Promise<ModelReply> {
    const { slots } = this.#spec;
    if (signal.aborted || (slots && !(await slots.take(signal))))
      return { ...this.#stopped(noUsage), cost: this.cost(noUsage) };
    try {
      const maxOutputTokens = Math.min(given.maxOutputTokens, this.#mostOutputTokens);
      const request = { ...given, maxOutputTokens, turns: given.turns.map(wellFormed) };
      const startedAtMs = Date.now();
      const heard: { prompt?: Usage } = {};
      const outcome = await this.#send(request, signal, (usage) => (heard.prompt = usage));
      const cost = outcome.usage
        ? this.cost(outcome.usage)
        : this.#estimate(request, outcome, heard.prompt, Date.now() - startedAtMs);
      return { ...outcome, cost };
    } finally {
      slots?.release();
    }
  }

  /** For a call whose bill never came. `prompt` is the vendor's count, if the stream opened with one. */
  #estimate(request: ModelRequest, outcome: Outcome, prompt: Usage | undefined, ranMs: number): Spend {
    const { meter, worstCase } = this.quote(request);
    const input = prompt ? this.cost(prompt) : meter.input;
    const bytes = bytesOf(outcome.ok ? textsOf(outcome.turn) : [outcome.text]);
    const written = this.cost({ ...noUsage, outputTokens: Math.ceil(bytes / LIKELY_BYTES_PER_TOKEN) });
    const estimate = atLeast(meteredCost({ ...meter, input }, ranMs), plus(input, written));
    return atMost(estimate, worstCase(request.maxOutputTokens));
  }

  #stopped(usage: Usage | null): Outcome {
    return failed(passing(sentence("models.stopped", { name: this.name })), usage);
  }

  async #send(
    request: ModelRequest,
    signal: AbortSignal,
    onPrompt: (usage: Usage) => void,
  ): Promise<Outcome> {
    const { name } = this;
    let body: Body;
    try {
      body = this.#protocol.body(request);
    } catch (error) {
      const cause = sentence("models.unbuildable", { name, said: readFailure(error).message });
      return failed({ kind: "lasting", cause }, noUsage);
    }

    const sentAtMs = Date.now();
    const timer = watch(this.#spec.limits, signal);
    try {
      const headers = { [LABEL_HEADER]: encodeURIComponent(JSON.stringify(request.label)) };
      const received = await this.#protocol.send(body, { ...timer, headers, onPrompt });
      // An SDK ends an aborted stream quietly, as if the server had.
      if (received.ending === "interrupted") timer.signal.throwIfAborted();
      return this.#outcomeOf(request, received, sentAtMs);
    } catch (error) {
      if (signal.aborted) return this.#stopped(null);
      const expiry = timer.expiry(name);
      if (expiry) return failed(expiry.isSilence ? outage(expiry.cause) : passing(expiry.cause), null);
      return this.#outcomeOfFailure(request, body, readFailure(error));
    } finally {
      timer.stop();
    }
  }

  #outcomeOf(request: ModelRequest, received: Received, atMs: number): Outcome {
    const { name, provider } = this;
    const { turn, usage, ending, windowTokens = null } = received;
    const text = withoutThinking(turn.text);
    // The vendors' own models refuse a prompt that is too long, and never cut it.
    const fitsTokens = name in knownPrices ? null : cutTo(this.#spec, request, usage, windowTokens);
    if (fitsTokens !== null) {
      const cause = sentence("models.promptCut", { name, tokens: fitsTokens, provider });
      return { ...failed({ kind: "lasting", cause }, usage), tooLong: true, fitsTokens };
    }
    if (ending !== null)
      return { ok: false, fault: faultOfEnding(ending, name), text, usage, tooLong: ending === "tooLong" };

    const shape = request.tools.length === 0 ? request.output?.schema : undefined;
    if (shape && this.#protocol.schemaIgnored && !parseAnswer(text, shape).ok) this.#protocol.schemaIgnored();
    return { ok: true, turn: { ...turn, text, ...(usage && { counted: { usage, atMs } }) }, usage };
  }

  #outcomeOfFailure(request: ModelRequest, body: Body, failure: Failure): Outcome {
    const { name } = this;
    if (isTooLong(failure)) return { ...failed(faultOfEnding("tooLong", name), noUsage), tooLong: true };
    if (failure.status === 400 || failure.status === 422) {
      const adapted = this.#protocol.adapt?.(body, failure.message, request);
      if (adapted) return failed(adapted, noUsage);
      const tokens = outputCapIn(failure.message, request.maxOutputTokens);
      if (tokens !== null) {
        this.#mostOutputTokens = Math.min(tokens, this.#mostOutputTokens);
        return failed(passing(sentence("models.capLowered", { name, tokens }), 0), noUsage);
      }
    }
    return failed(faultOfFailure(failure, this.#spec), isUnbilled(failure) ? noUsage : null);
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
