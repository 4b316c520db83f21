import { EventEmitter, once } from "node:events";
import { atMost, fits, minus, nothing, plus, type Spend } from "../core/kernel/spend.js";
import { spendText } from "../reports/amounts.js";
import type { Attempt, Finished } from "../runtime/runner.js";
import { say } from "../text/sentence.js";

/** Why the whole eval must stop. The run that was under way is not scored as a failure. */
export interface Stop {
  why: "cap" | "outage" | "rejected" | "interrupted";
  cause: string;
}

/** Lets a call go out only when its worst case fits, and tells the faults that stop an eval from a run's own. */
export class Cap {
  readonly #limit: Spend;
  readonly #stops = new Map<string, Stop>();
  readonly #calls = new EventEmitter().setMaxListeners(0);
  #spent: Spend;
  #reserved = nothing;

  constructor(limit: Spend, spent: Spend) {
    this.#limit = limit;
    this.#spent = spent;
  }

  /** Null for a fault that is the run's own doing, or that an earlier process met. */
  stopFor(cause: string): Stop | null {
    return this.#stops.get(cause) ?? null;
  }

  guard(attempt: Attempt): Attempt {
    if (fits(attempt.worstCase, nothing)) return attempt;
    return { ...attempt, run: (signal, reserved) => this.#run(attempt, signal, reserved) };
  }

  async #run(attempt: Attempt, signal: AbortSignal, offered: Spend): Promise<Finished> {
    const least = attempt.call?.least ?? attempt.worstCase;
    const left = (): Spend => minus(this.#limit, plus(this.#spent, this.#reserved));
    // A call in flight mostly costs far less than it reserved, so it is worth waiting for.
    while (!fits(offered, left()) && !fits(this.#reserved, nothing)) await once(this.#calls, "settled");
    if (!fits(least, left())) return this.#refuse(least);
    const reserved = atMost(offered, left());
    this.#reserved = plus(this.#reserved, reserved);
    let cost = reserved;
    try {
      const finished = await attempt.run(signal, reserved);
      cost = finished.cost ?? reserved;
      this.#note(finished);
      return withoutOutage(finished);
    } finally {
      this.#spent = plus(this.#spent, cost);
      this.#reserved = minus(this.#reserved, reserved);
      this.#calls.emit("settled");
    }
  }

  /** A lasting fault that was not billed never reached a model: a bad key, an unknown model, no credit. */
  #note({ result, cost }: Finished): void {
    if (result.type !== "fault") return;
    const { kind } = result.fault;
    const cause = say(result.fault.cause);
    if (kind === "passing") this.#stops.set(cause, { why: "outage", cause });
    if (kind === "lasting" && cost && fits(cost, nothing)) this.#stops.set(cause, { why: "rejected", cause });
  }

  #refuse(worstCase: Spend): Finished {
    const inTokens = this.#spent.unpricedTokens + worstCase.unpricedTokens > this.#limit.unpricedTokens;
    const option = inTokens ? "--max-tokens" : "--max-usd";
    const cause = `The next call could cost ${spendText(worstCase)}, which would pass the cap; raise ${option}.`;
    this.#stops.set(cause, { why: "cap", cause });
    const result = { type: "fault", fault: { kind: "lasting", cause }, transcript: null } as const;
    return { result, cost: nothing, call: null, cacheKey: null };
  }
}

/** A task waits an outage out for days. An eval stops, and can be run again from where it was. */
function withoutOutage(finished: Finished): Finished {
  const { result } = finished;
  if (result.type !== "fault" || result.fault.kind !== "passing") return finished;
  return { ...finished, result: { ...result, fault: { ...result.fault, outage: false } } };
}
