import { deepStrictEqual } from "node:assert";
import { create, decide } from "../../../src/core/decide.js";
import { callsModel, type Effect, isAwaited } from "../../../src/core/kernel/effect.js";
import { dueEffects } from "../../../src/core/kernel/scheduling.js";
import type { Event, Timed } from "../../../src/core/events.js";
import { type Hold, isWaitedOn } from "../../../src/core/hold.js";
import { hourMs, minuteMs, type Policy } from "../../../src/core/policy.js";
import { nothing, times } from "../../../src/core/kernel/spend.js";
import { wakeAtMs } from "../../../src/core/kernel/waiting.js";
import type { StandingApproval } from "../../../src/core/schedule/state.js";
import { Task } from "../../../src/core/task.js";
import * as sample from "../samples.js";
import { watch } from "./checker/checker.js";
import { type Sighting, Violation } from "./checker/sighting.js";
import { reachingOut, regranted, withConnections } from "./connections.js";
import { Dice } from "./dice.js";
import { eagerClick, randomPoll, smoothResult } from "./github.js";
import { randomResult, type Temper } from "./models.js";
import { helpfulClick, randomClick, randomMeddling, randomMessage } from "./people.js";
import { recurring, standingApproval } from "./schedules.js";

const maxHealedEvents = 3000;
const connectedEvery = 7;
const { repository, withRepository, usd } = sample;
const tight = {
  questionRounds: 1,
  stepsAtOnce: 2,
  stepsPerStage: 6,
  addedStepsPerStage: 1,
  roundsPerStep: 2,
  gapsPerStep: 1,
  turnsPerRound: 3,
  attemptsPerCall: 2,
  decisionLogTokens: 20,
  feedbackRounds: 1,
};
const poor = {
  startingBudgetUsd: 0.3,
  budgetCeilingUsd: 0.6,
  startingBudgetTokens: 3000,
  budgetCeilingTokens: 6000,
  answerBudgetUsd: 0.25,
  answerBudgetTokens: 2500,
};
const hurried = { stageMinutes: 3, taskMinutes: 6 };
const settings: Partial<Policy>[] = [
  { nativeMissing: "Install bubblewrap." },
  withRepository,
  {
    ...withRepository,
    repositories: {
      app: repository,
      site: { ...repository, opensPullRequests: false },
      secret: { ...repository, channels: ["#elsewhere"] },
    },
  },
];
const policies = [{}, {}, tight, poor, hurried, { ...tight, ...poor, ...hurried }].flatMap((limits) =>
  settings.map((setting) => sample.policy(limits, setting)),
);

function freeze<T>(value: T): T {
  if (typeof value === "object" && value !== null)
    for (const part of Object.values(Object.freeze(value))) freeze(part);
  return value;
}

/** One task, and everything around it that the seed decides. */
export class World {
  task: Task;
  readonly events: Timed<Event>[] = [];
  largestBytes = 0;
  readonly #dice: Dice;
  #policy: Policy;
  readonly #temper: Temper;
  readonly #checker: ReturnType<typeof watch>;
  readonly #cards: Hold[] = [];
  readonly #unpriced: boolean;
  readonly #connected: boolean;
  #atMs = 0;

  constructor(
    seed: number,
    /** Inspect the record after every event and not only at the end. It costs many times the decision itself. */
    private readonly thorough: boolean,
    private readonly onSighting: (sighting: Sighting) => void,
    /** Set if the request is for a schedule. With an approval, this is one of its runs. */
    private readonly schedule?: { approval?: StandingApproval },
  ) {
    const dice = new Dice(seed);
    this.#dice = dice;
    const policy = dice.pick(policies);
    this.#connected = seed % connectedEvery === 0;
    this.#policy = freeze(this.#connected ? withConnections(policy) : policy);
    this.#unpriced = dice.chance(0.2);
    this.#temper = {
      faults: dice.pick([0, 0.02, 0.05, 0.4]),
      garbage: dice.pick([0, 0.05, 0.3]),
      trouble: dice.pick([0.05, 0.3, 0.6, 0.95]),
    };
    const request = {
      taskId: "T",
      by: sample.requester,
      text: "A request",
      channel: sample.channel,
      thread: null,
      running: 0,
      ...(schedule?.approval && { run: { approval: schedule.approval, origin: null } }),
    };
    const created = create({ type: "requested", ...request, atMs: 0 }, this.#policy);
    if (!created.ok) throw new Error("The request was refused.");
    this.task = created.task;
    this.#checker = watch(created, this.#policy, schedule?.approval);
  }

  get approval(): StandingApproval | null {
    return standingApproval(this.task, this.#checker.read);
  }

  /** Faults, and then a healed time in which the task must end. */
  live(): void {
    const dice = this.#dice;
    const meddling = dice.pick([0, 0.03, 0.15]);
    if (this.#policy.repositories.app && dice.chance(0.12))
      for (let left = 200; left > 0; left--) this.#useGitHub();
    if (this.#connected) for (let left = dice.pick([0, 60, 150]); left > 0; left--) this.#useConnections();
    for (let left = dice.pick([15, 40, 80, 200]); left > 0; left--) {
      const idle = this.task.phase.name === "ended" && this.task.effects.length === 0;
      if (idle && !this.task.git.following && dice.chance(0.3)) break;
      this.#misbehave(meddling);
    }
    // The channel may have become shared, so the operator now grants it by name.
    const granted = Object.entries(this.#policy.repositories).map(([name, was]) => [
      name,
      { ...was, channels: [sample.channel.id] },
    ]);
    this.#policy = { ...this.#policy, repositories: Object.fromEntries(granted) };
    if (this.#connected) this.#policy = withConnections(this.#policy, undefined, [sample.channel.id]);
    for (
      let left = maxHealedEvents;
      this.task.phase.name !== "ended" || this.task.effects.length > 0;
      left--
    ) {
      if (left === 0) throw new Violation(5, "the task did not end once the faults had stopped");
      this.#cooperate();
    }
    this.#inspect();
  }

  #misbehave(meddling: number): void {
    const { task } = this;
    const dice = this.#dice;
    const effects = dueEffects(task);
    if (this.#isDueToWake() && dice.chance(0.7)) return this.#send({ type: "woke" });
    if (dice.chance(meddling)) return this.#send(randomMeddling(dice, task));
    if (task.git.following && dice.chance(task.holds.length + effects.length > 0 ? 0.1 : 0.7))
      return this.#send(randomPoll(dice, task));
    if (dice.chance(0.03) && this.events.length > 0) return this.#send(dice.pick(this.events));
    if (dice.chance(0.02) && this.#cards.length > 0)
      return this.#send(randomClick(dice, task, dice.pick(this.#cards)));
    if (dice.chance(effects.length > 0 ? 0.003 : 0.04)) {
      this.#atMs += dice.pick([1, 5, 80]) * hourMs;
      return this.#send({ type: "woke" });
    }
    if (task.paused && dice.chance(0.3)) return this.#send({ type: "resumed", by: sample.approver });
    if (task.holds.length > 0 && (effects.length === 0 || dice.chance(0.05))) {
      const waiting = task.holds.filter(isWaitedOn);
      return this.#send(
        randomClick(dice, task, dice.pick(waiting.length > 0 && dice.chance(0.8) ? waiting : task.holds)),
      );
    }
    if (effects.length === 0) return this.#send(randomMessage(dice, task, true));
    const effect = dice.pick(effects);
    if (effect.state.phase !== "running") return this.#start(effect, dice.chance(this.#temper.faults / 10));
    // An action takes its time, so that people can overtake it.
    if (effect.job.kind === "act" && dice.chance(0.7)) return this.#send(randomMeddling(dice, task));
    if (dice.chance(this.#temper.faults / 3)) return this.#send({ type: "effectLost", effectId: effect.id });
    this.#finish(effect, this.#temper);
  }

  /** Few tasks that meet faults get as far as a push, and fewer still to what follows one. */
  #useGitHub(): void {
    const { task } = this;
    const dice = this.#dice;
    const [effect] = dueEffects(task);
    const click = task.holds.map(eagerClick).find((one) => one !== null);
    const idle = !effect && !task.holds.some(isWaitedOn);
    if (dice.chance(0.03)) return this.#misbehave(0.3);
    if (task.git.following && dice.chance(idle && !click ? 0.9 : 0.02))
      return this.#send(randomPoll(dice, task));
    if (effect?.state.phase === "running")
      return this.#finish(effect, null, smoothResult(dice, task, effect));
    if (click && !effect) return this.#send(click);
    if (task.phase.name !== "ended" || effect) this.#cooperate();
  }

  /** Work that mostly goes well, so that calls are reached, and then met by crashes, cancels and lost grants. */
  #useConnections(): void {
    const { task } = this;
    const dice = this.#dice;
    const [effect] = dueEffects(task);
    const calling = effect?.job.kind === "call" || task.holds.some(({ subject }) => subject.kind === "call");
    if (calling && dice.chance(0.1)) this.#policy = regranted(dice, this.#policy);
    if (task.phase.name === "ended" || dice.chance(calling ? 0.4 : 0.1)) return this.#misbehave(0.4);
    if (effect?.state.phase !== "running") return this.#cooperate();
    if (calling && dice.chance(0.2)) return this.#send({ type: "effectLost", effectId: effect.id });
    this.#finish(effect, { faults: 0.02, garbage: 0, trouble: 0.2 });
  }

  #isDueToWake(): boolean {
    return (wakeAtMs(this.task, this.#policy.limits) ?? Infinity) <= this.#atMs;
  }

  #cooperate(): void {
    const { task } = this;
    const [effect] = dueEffects(task);
    const hold = task.holds.find(isWaitedOn);
    if (task.paused) return this.#send({ type: "resumed", by: sample.approver });
    if (effect)
      return effect.state.phase === "running" ? this.#finish(effect, null) : this.#start(effect, false);
    if (this.#isDueToWake()) return this.#send({ type: "woke" });
    if (!hold) throw new Violation(5, "nothing is due and nobody is asked");
    this.#send(helpfulClick(task, hold));
  }

  #start(effect: Effect, dayIsSpent: boolean): void {
    const size = callsModel(effect) ? this.#dice.between(1, 20) : 0;
    const worstCase = this.#unpriced ? { microUsd: 0, unpricedTokens: size * 100 } : usd(size / 100);
    const today = dayIsSpent
      ? this.#dice.pick([
          { spent: usd(500), reserved: nothing },
          { spent: nothing, reserved: usd(500) },
        ])
      : { spent: nothing, reserved: nothing };
    this.#atMs = Math.max(this.#atMs, effect.dueAtMs);
    const meter = { input: times(worstCase, 0.2), perSecond: times(worstCase, 0.02) };
    const call = size > 0 ? { least: times(worstCase, size % 2 ? 0.4 : 1), meter } : undefined;
    this.#send({ type: "effectStarted", effectId: effect.id, worstCase, call, today });
  }

  #finish(effect: Effect, temper: Temper | null, good = sample.goodResult(this.task, effect)): void {
    const { task } = this;
    const dice = this.#dice;
    const plain =
      temper && isAwaited(effect)
        ? randomResult(dice, temper, task, effect, Object.keys(this.#policy.actions))
        : good;
    const result =
      temper && this.#connected && isAwaited(effect) ? reachingOut(dice, task, effect, plain) : plain;
    const sent = this.schedule ? recurring(dice, task, effect, result, this.#checker.read) : result;
    const reserved = effect.state.phase === "running" ? effect.state.reserved : nothing;
    const cost = dice.chance(0.1) ? null : times(reserved, dice.next());
    this.#atMs += dice.between(0, minuteMs / 3);
    const cacheKey = effect.job.kind === "work" && effect.loop.turn === 1 ? "key" : null;
    this.#send({ type: "effectFinished", effectId: effect.id, result: sent, cost, call: null, cacheKey });
  }

  #send(untimed: Event): void {
    const event = { ...untimed, atMs: this.#atMs };
    const before = this.task;
    this.events.push(event);
    // Modules run in strict mode, where a write to anything frozen throws.
    if (this.thorough) freeze([before, event]);
    const outcome = decide(before, event, this.#policy);
    if (!outcome.ok && outcome.refusal.reason === "ignored") this.#checker.seeIgnored(before, event);
    if (!outcome.ok) return;
    this.task = outcome.task;
    for (const hold of this.task.holds) if (hold.id >= before.nextId) this.#cards.push(hold);
    this.onSighting(this.#checker.see(before, event, outcome, this.#policy));
    if (this.thorough) this.#inspect();
  }

  #inspect(): void {
    const stored = JSON.stringify(this.task);
    this.largestBytes = Math.max(this.largestBytes, stored.length);
    deepStrictEqual(Task.parse(JSON.parse(stored)), this.task);
  }
}
