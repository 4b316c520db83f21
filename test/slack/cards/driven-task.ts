import { randomUUID } from "node:crypto";
import { create, decide, type Outcome } from "../../../src/core/decide.js";
import type { Event, Result } from "../../../src/core/events.js";
import type { Choice, Subject } from "../../../src/core/hold.js";
import type { Brief } from "../../../src/core/intake/brief.js";
import type { Answer, Answers } from "../../../src/core/jobs.js";
import type { Effect } from "../../../src/core/kernel/effect.js";
import type { Person } from "../../../src/core/kernel/person.js";
import { nothing, type Spend } from "../../../src/core/kernel/spend.js";
import type { PlanRecord, StepSpec } from "../../../src/core/plan/plan.js";
import { Limits, type Policy } from "../../../src/core/policy.js";
import type { Task } from "../../../src/core/task.js";
import { nodesOf } from "../../../src/playground/slack/reach.js";
import { PEOPLE } from "../../../src/playground/slack/team.js";
import type { CardSource, Message } from "../../../src/slack/cards/card.js";
import { cardsOf } from "../../../src/slack/cards/cards.js";
import { en } from "../../../src/text/en/index.js";
import { Blobs } from "../../../src/store/blobs.js";
import { blobKey, type Store } from "../../../src/store/store.js";

export const requester: Person = {
  id: PEOPLE.requester,
  standing: "member",
  approver: false,
  actions: ["deploy"],
};
export const teammate: Person = { ...requester, id: PEOPLE.teammate, actions: [] };
export const usd = (amount: number): Spend => ({ microUsd: amount * 1e6, unpricedTokens: 0 });
const channel = { id: "C1", name: "general", shared: false };
const repository = { channels: ["*"], opensPullRequests: true, sandbox: null };

export const policy: Policy = {
  limits: Limits.parse({}),
  workers: { writer: { writes: "document" }, coder: { writes: "code" }, tester: { writes: "test" } },
  repositories: { "hr-portal": repository, payroll: repository },
  actions: {
    deploy: { command: "./deploy.sh staging", description: "Deploy to staging", repository: "hr-portal" },
  },
  connections: {
    tickets: { channels: ["*"], description: "The help desk" },
    payroll: { channels: [], description: "" },
  },
  nativeMissing: null,
  parsable: [".js"],
  web: { channels: [], searches: false },
  typical: { step: usd(0.4), stage: usd(0.3), millionInputTokens: usd(10) },
};

export function step(id: string, more: Partial<StepSpec> = {}): StepSpec {
  const flags = { critical: true, risky: false, secondReview: false, uses: [], deliver: false };
  const lists = {
    needs: [],
    inputs: [],
    outputs: [`${id}.md`],
    criteria: ["It is complete"],
    checks: [],
    tests: { mustPass: [], changing: [], fixesBug: false },
    serves: [],
  };
  return { id, title: `Write ${id}`, role: "writer", action: `Draft ${id}.`, ...lists, ...flags, ...more };
}

export function plan(steps: StepSpec[], more: Partial<PlanRecord> = {}): PlanRecord {
  return { summary: "Draft it.", steps, risks: [], minScore: 0, existing: [], lessons: [], ...more };
}

export function brief(more: Partial<Brief> = {}): Brief {
  return {
    title: "Leave policy",
    language: "en",
    goal: "A leave policy.",
    constraints: [],
    criteria: ["It says who approves"],
    assumptions: [],
    outOfReach: [],
    result: "document",
    usesRepository: false,
    repository: "",
    startFrom: "",
    purpose: "change",
    otherRepositories: [],
    schedule: "",
    sandbox: "any",
    actions: [],
    route: [{ stage: "build", goal: "Write it", steps: 1 }],
    ...more,
  };
}

/** A real task, taken through the core by a test that plays the models and the people. */
export class DrivenTask {
  task!: Task;
  atMs = 0;
  reads = 0;
  readonly blobs: Blobs;
  readonly #filed = new Map<string, unknown>();

  constructor(
    text = "Write our leave policy",
    readonly rules = policy,
  ) {
    const taskId = randomUUID().slice(0, 8);
    const get = async (key: string) => {
      this.reads += 1;
      return this.#filed.get(key);
    };
    this.blobs = new Blobs({ blobs: { get } } as unknown as Store, taskId);
    this.#keep(
      create(
        { type: "requested", taskId, by: requester, text, channel, thread: "1.0", running: 0, atMs: 0 },
        rules,
      ),
    );
  }

  #keep(outcome: Outcome) {
    if (!outcome.ok) return false;
    this.task = outcome.task;
    for (const { ref, value } of outcome.blobs) this.#filed.set(blobKey(this.task.id, ref), value);
    return true;
  }

  apply(event: Event) {
    return this.#keep(decide(this.task, { ...event, atMs: this.atMs }, this.rules));
  }

  start({ id }: Effect, worstCase = nothing) {
    this.apply({
      type: "effectStarted",
      effectId: id,
      worstCase,
      today: { spent: nothing, reserved: nothing },
    });
    return this.task.effects.some((effect) => effect.id === id && effect.state.phase === "running");
  }

  finish({ id }: Effect, result: Result, cost = usd(0.04)) {
    return this.apply({ type: "effectFinished", effectId: id, result, cost, call: null, cacheKey: null });
  }

  answer<K extends keyof Answers>(job: K, value: Answers[K], cost?: Spend) {
    const effect = this.task.effects.find((one) => one.job.kind === job);
    if (!effect || !this.start(effect)) throw new Error(`No ${job} job can start.`);
    this.finish(effect, { type: "answered", answer: { job, value } as Answer, transcript: null }, cost);
    return this;
  }

  read(cost?: Spend) {
    return this.answer("read", { material: "m", parts: 0, unreadable: [], channel }, cost);
  }

  propose(proposed: PlanRecord, briefed = brief()) {
    this.read().answer("intake", { decision: { kind: "brief", brief: briefed } });
    if (briefed.repository !== "") this.answer("prepare", { commit: "0123456789abcdef", survey: "s" });
    return this.answer("plan", proposed);
  }

  hold(kind: Subject["kind"]) {
    const hold = this.task.holds.find(({ subject }) => subject.kind === kind);
    if (!hold) throw new Error(`No ${kind} hold is open.`);
    return hold;
  }

  choose(kind: Subject["kind"], choice: Choice) {
    const { id } = this.hold(kind);
    if (!this.apply({ type: "holdSettled", holdId: id, choice, by: requester }))
      throw new Error("It was refused.");
    return id;
  }

  get source(): CardSource {
    const files = async () => [{ name: "delivered.md", bytes: Buffer.from("Delivered") }];
    return { task: this.task, blobs: this.blobs, policy: this.rules, t: en, files };
  }

  /** What the thread would show, by key. An upload with no files shows nothing. */
  async thread() {
    const cards = await cardsOf(this.source);
    const shown = await Promise.all(cards.map(async (card) => ({ key: card.key, ...(await card.render()) })));
    return shown.filter((content) => content.kind !== "upload" || content.files.length > 0);
  }

  async card(key: string | number): Promise<Message> {
    const content = await (await cardsOf(this.source)).find((card) => card.key === String(key))?.render();
    if (content?.kind !== "message") throw new Error(`There is no message ${key}.`);
    return content;
  }
}

export function wordsOf({ blocks }: { blocks: unknown[] }) {
  return nodesOf(blocks)
    .map(({ text, user_id }) =>
      typeof text === "string" ? text : typeof user_id === "string" ? `@${user_id}` : "",
    )
    .join("");
}

export function buttonsOf({ blocks }: { blocks: unknown[] }) {
  const buttons = nodesOf(blocks).filter(({ type }) => type === "button");
  return new Map(buttons.map((button) => [(button.text as { text: string }).text, button]));
}
