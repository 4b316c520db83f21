import { create, decide } from "../../src/core/decide.js";
import type { Event, Requested, Result } from "../../src/core/events.js";
import type { Fact } from "../../src/core/facts.js";
import { type Choice, isWaitedOn, type plainChoices, type Subject } from "../../src/core/hold.js";
import type { Brief } from "../../src/core/intake/brief.js";
import { type Answers, stepOf } from "../../src/core/jobs.js";
import type { Refusal } from "../../src/core/kernel/decision.js";
import { callsModel, type Effect, nameToSeek } from "../../src/core/kernel/effect.js";
import type { Person } from "../../src/core/kernel/person.js";
import type { CallCosts } from "../../src/core/kernel/meter.js";
import { dueEffects } from "../../src/core/kernel/scheduling.js";
import { nothing, type Spend, times } from "../../src/core/kernel/spend.js";
import { holdsOf, isClickDue, wakeAtMs } from "../../src/core/kernel/waiting.js";
import type { StepSpec } from "../../src/core/plan/plan.js";
import { hourMs, type Limits, type Policy } from "../../src/core/policy.js";
import { type Post, postRef } from "../../src/core/post.js";
import type { Review } from "../../src/core/step/review.js";
import { Task } from "../../src/core/task.js";
import type { Constraint } from "../../src/core/thread/constraints.js";
import { watch } from "./simulation/checker/checker.js";
import { transcribe } from "./transcript.js";
import * as sample from "./samples.js";

type Reply = Result | ((task: Task, effect: Effect) => Result);

/** A job is named by its kind ("review"), or its kind and step ("review a"). A batch of tool calls is "tools". */
export interface Given {
  limits?: Partial<Limits>;
  policy?: Partial<Policy>;
  brief?: Brief;
  /** The navigator's plans, in order. */
  plans?: StepSpec[][];
  /** A job's first results. Once they are used up, it goes well. */
  first?: Record<string, Reply[]>;
  always?: Record<string, Reply>;
  /** Jobs that start, and do not finish until they are released. */
  stalled?: string[];
  /** Of each model call, which then costs half of it. */
  worstCase?: Spend;
  call?: CallCosts;
  effectMs?: number;
  /** Makes it a schedule's run. */
  run?: Requested["run"];
}

const maxEvents = 5000;

function namesOf(effect: Effect): [string, string] {
  const { job, loop } = effect;
  const kind = loop.tools ? "tools" : nameToSeek(effect) === null ? job.kind : "seek";
  return [[kind, stepOf(job)].join(" ").trim(), kind];
}

/** Plays the models and the runtime for one task. After each thing that a person does, it runs all that is due. */
export class Scenario {
  task: Task;
  atMs = 0;
  today = { spent: nothing, reserved: nothing };
  readonly policy: Policy;
  readonly facts: Fact[] = [];
  readonly #begun: Effect[] = [];
  readonly #lines = ["> requester asks for something"];
  readonly #first: Record<string, Reply[]>;
  readonly #checker: ReturnType<typeof watch>;
  #stalled: string[];
  #messages = 0;

  constructor(private readonly given: Given) {
    const { brief = sample.brief(), plans = [[sample.step("a")]], first = {} } = given;
    this.policy = sample.policy(given.limits, given.policy);
    this.#first = Object.fromEntries(Object.entries(first).map(([job, replies]) => [job, [...replies]]));
    this.script("plan", ...plans.map((steps) => sample.answer("plan", sample.plan(steps))));
    this.given = {
      ...given,
      always: { intake: sample.answer("intake", { decision: { kind: "brief", brief } }), ...given.always },
    };
    this.#stalled = given.stalled ?? [];
    const request = {
      taskId: "T",
      by: sample.requester,
      text: "A request",
      channel: sample.channel,
      thread: "1.0",
      running: 0,
      run: given.run,
    };
    const created = create({ type: "requested", ...request, atMs: 0 }, this.policy);
    if (!created.ok) throw new Error("The request was refused.");
    this.task = created.task;
    this.#checker = watch(created, this.policy, given.run?.approval);
    this.#run();
  }

  script(job: string, ...replies: Reply[]): this {
    (this.#first[job] ??= []).push(...replies);
    return this;
  }

  stall(job: string): void {
    this.#stalled = [...this.#stalled, job];
  }

  /** Lets one stalled job finish, or all of them. */
  release(job?: string): this {
    this.#stalled = this.#stalled.filter((name) => job !== undefined && name !== job);
    this.#run();
    return this;
  }

  /** Gives the refusal, if there was one. */
  send(event: Event): Refusal | undefined {
    const refusal = this.#apply(event);
    this.#run();
    return refusal;
  }

  /** Clicks on the newest card that offers the choice, or on the card of `holdId`. */
  tryClick(named: Choice | (typeof plainChoices)[number], by = sample.requester, holdId?: number) {
    const choice = typeof named === "string" ? { name: named } : named;
    const id = holdId ?? this.task.holds.findLast(({ choices }) => choices.includes(choice.name))?.id;
    if (id === undefined) throw new Error(`No card offers ${choice.name}.\n${this.transcript}`);
    return this.send({ type: "holdSettled", holdId: id, choice, by });
  }

  click(...click: Parameters<Scenario["tryClick"]>): this {
    const refusal = this.tryClick(...click);
    if (refusal) throw new Error(`The click was refused: ${JSON.stringify(refusal)}`);
    return this;
  }

  press(type: "paused" | "resumed" | "cancelled", by = sample.requester) {
    return this.send({ type, by });
  }

  say(text: string, by = sample.requester, mentionsTiller = false) {
    return this.send({
      type: "said",
      messageId: `m${++this.#messages}`,
      text,
      mentionsTiller,
      files: [],
      by,
    });
  }

  /** A mention that the navigator reads as a change. */
  steer(constraint: string, alters: Answers["mention"]["alters"], by: Person = sample.requester): this {
    this.script(
      "mention",
      sample.answer("mention", { intent: "change", reply: "", citations: [], constraint, alters }),
    );
    this.say(constraint, by, true);
    return this;
  }

  /** The task is woken only when it has asked to be. */
  wait(hours: number): this {
    const untilMs = this.atMs + hours * hourMs;
    const next = () => wakeAtMs(this.task, this.policy.limits) ?? Infinity;
    this.#lines.push("", `> ${hours} hours pass`);
    while (next() <= untilMs) {
      this.atMs = Math.max(this.atMs, next());
      this.send({ type: "woke" });
    }
    this.atMs = untilMs;
    return this;
  }

  hold<K extends Subject["kind"]>(kind: K) {
    const hold = holdsOf(this.task, kind).at(-1);
    if (!hold) throw new Error(`No ${kind} hold is open.\n${this.transcript}`);
    return hold;
  }

  /** The kinds of hold that the task waits on. */
  get waitingOn(): string[] {
    return this.task.holds.filter(isWaitedOn).map(({ subject }) => subject.kind);
  }

  get ending(): string | null {
    return this.task.phase.name === "ended" ? this.task.phase.ending : null;
  }

  get steps(): Record<string, string> {
    return Object.fromEntries(this.task.stage?.steps.map(({ id, state }) => [id, state.phase]) ?? []);
  }

  get constraints(): string[] {
    return this.task.constraints.map((ref) => this.read<Constraint>(ref).text);
  }

  get transcript(): string {
    return `${this.#lines.join("\n")}\n`;
  }

  /** Every attempt at a job that began. */
  begun(job: string): Effect[] {
    return this.#begun.filter((effect) => namesOf(effect).includes(job));
  }

  posts<K extends Post["kind"]>(kind: K) {
    const posts = this.task.posts.map((id) => this.read<Post>(postRef(id)));
    return posts.filter((post): post is Extract<Post, { kind: K }> => post.kind === kind);
  }

  read<T>(ref: string): T {
    return this.#checker.read(ref) as T;
  }

  #apply(untimed: Event): Refusal | undefined {
    const event = { ...untimed, atMs: this.atMs };
    const outcome = decide(this.task, event, this.policy);
    if (!outcome.ok) {
      this.#lines.push(...transcribe(event, outcome.refusal));
      return outcome.refusal;
    }
    const sighting = this.#checker.see(this.task, event, outcome);
    this.#lines.push(...transcribe(event, sighting));
    if (sighting.started) this.#begun.push(sighting.started);
    this.facts.push(...outcome.facts);
    this.task = Task.parse(outcome.task);
    return undefined;
  }

  #run(): void {
    const { worstCase = sample.usd(0.02), effectMs = 1000, always = {} } = this.given;
    for (let events = 0; events < maxEvents; events++) {
      if (this.task.holds.some((hold) => isClickDue(this.task, hold))) this.#apply({ type: "woke" });
      const effects = dueEffects(this.task);
      const due = effects.find(({ state }) => state.phase === "due");
      const effect =
        due ?? effects.find((running) => !namesOf(running).some((name) => this.#stalled.includes(name)));
      if (!effect) return;
      const call = callsModel(effect) ? this.given.call : undefined;
      const most = callsModel(effect) ? worstCase : nothing;
      this.atMs = due ? Math.max(this.atMs, due.dueAtMs) : this.atMs + effectMs;
      if (due) {
        this.#apply({ type: "effectStarted", effectId: due.id, worstCase: most, call, today: this.today });
        continue;
      }
      const [exact, kind] = namesOf(effect);
      const reply =
        this.#first[exact]?.shift() ??
        this.#first[kind]?.shift() ??
        always[exact] ??
        always[kind] ??
        sample.goodResult;
      const result = typeof reply === "function" ? reply(this.task, effect) : reply;
      this.#apply({
        type: "effectFinished",
        effectId: effect.id,
        result,
        cost: times(most, 0.5),
        call: null,
        cacheKey: null,
      });
    }
    throw new Error("The task never came to rest.");
  }
}

/** A new task, run until it first waits. The rules are checked after every event. */
export function given(setup: Given = {}): Scenario {
  return new Scenario(setup);
}

export function reviews(rest: Partial<Review>, earlier?: "fixed" | "open") {
  return (task: Task, effect: Effect) => sample.review(task, effect, rest, earlier);
}

/** A review that raises one serious issue. */
export function rejects(score: number, earlier?: "fixed" | "open") {
  return reviews({ score, issues: [sample.finding("high")] }, earlier);
}

export function asks(...texts: string[]): Result {
  return sample.answer("intake", { decision: { kind: "questions", questions: texts.map(sample.question) } });
}

/** For each question in turn: its answer and the number of the message that gave it, or null if it is open. */
export function hears(...answers: ([string, number] | null)[]): Result {
  const questions = answers.map((given, i) => ({
    number: i + 1,
    status: given ? ("answered" as const) : ("open" as const),
    answer: given?.[0] ?? "",
    message: given?.[1] ?? 0,
  }));
  return sample.answer("listen", { questions, reply: "", otherRequests: [] });
}

export function grows(rest: Partial<Answers["grow"]>): Result {
  return sample.answer("grow", {
    reason: "Something is missing",
    questions: [],
    steps: [],
    guidance: "",
    existing: [],
    ...rest,
  });
}

export function compensates(rest: Partial<Answers["compensate"]>): Result {
  return sample.answer("compensate", {
    kind: "approach",
    guidance: "Start over",
    role: "",
    steps: [],
    existing: [],
    ...rest,
  });
}

export const gap = sample.toolsRan("half-done", {
  end: { kind: "gap", question: sample.question("Which rule applies?") },
});
export const doubts = (severity: "high" | "low") =>
  sample.answer("doubt", { risks: [sample.finding(severity)] });
