import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { create, decide, type Outcome } from "../core/decide.js";
import type { EffectEvent, Event, Requested } from "../core/events.js";
import type { Fact } from "../core/facts.js";
import type { Policy } from "../core/policy.js";
import { fits, nothing } from "../core/kernel/spend.js";
import { Task } from "../core/task.js";
import { Blobs } from "../store/blobs.js";
import {
  type Commit,
  type IndexChange,
  type RecordChange,
  type Store,
  StoreUnavailable,
} from "../store/store.js";
import {
  type Counter,
  type Day,
  dayAfter,
  dayCounter,
  emptyDay,
  type Reader,
  reservationOf,
  runningChanges,
  runningCounter,
} from "./counters.js";
import { Recent, type Versioned } from "./recent.js";
import { indexChanges, taskKey, threadKey } from "./task-keys.js";
import { trailEntry } from "./trail.js";
import { Turns } from "./turns.js";

/** An event as its source knows it. The time and the counters are added here. */
export type Input =
  Exclude<Event, { type: "effectStarted" }> | Omit<Extract<EffectEvent, { type: "effectStarted" }>, "today">;

/** `superseded`: the task is gone, its thread has another task, or `also` withdrew. Nothing was written. */
export type Applied = Outcome | { ok: false; refusal: { reason: "superseded" } };

export interface Extras {
  /** Blobs that the event refers to. They are stored once it is accepted. */
  blobs?: Blobs;
  /** More to commit with an accepted event. It is asked again for each try, and withdraws with null. */
  also?: (outcome: Accepted) => Promise<Commit | null>;
}

type Accepted = Extract<Outcome, { ok: true }>;

/** Names the due work that a change to a task calls for elsewhere, such as updating its thread. */
export type Follower = (before: Task | null, after: Task, facts: Fact[], atMs: number) => IndexChange[];

/** Every transition parses its task, which this does several times faster and no less strictly. */
const CompiledTask = z.compile(Task, { strict: true });

const superseded: Applied = { ok: false, refusal: { reason: "superseded" } };
const maxTries = 200;
const freshMs = 20;

/** The commit loop: load, decide, and write state, event and due work as one. Nothing else writes a task. */
export class Tasks {
  readonly store: Store;
  readonly policy: Policy;
  readonly now: () => number;
  readonly #followers: Follower[];
  // Taking turns only saves this process from conflicting with itself. The version check is what keeps commits right.
  readonly #turns = new Turns();
  readonly #recent = new Recent();

  constructor(options: { store: Store; policy: Policy; followers: Follower[]; now?: () => number }) {
    this.store = options.store;
    this.policy = options.policy;
    this.now = options.now ?? Date.now;
    this.#followers = options.followers;
  }

  async get(id: string): Promise<Versioned | null> {
    const stored = await this.store.get(taskKey(id));
    return stored ? { task: CompiledTask.parse(stored.value), version: stored.version } : null;
  }

  /** The task, if this process committed it so lately that reading it would be no fresher. */
  justCommitted(id: string): Versioned | null {
    const known = this.#recent.tasks.get(id);
    return known && performance.now() - known.committedAtMs < freshMs ? known : null;
  }

  async idOfThread(channel: string, thread: string): Promise<string | null> {
    const stored = await this.store.get(threadKey(channel, thread));
    return stored ? z.string().parse(stored.value) : null;
  }

  blobs(id: string): Blobs {
    return new Blobs(this.store, taskKey(id), this.#recent.blobsOf(id));
  }

  create(request: Omit<Requested, "running">, extras: Extras = {}): Promise<Applied> {
    return this.#untilCommitted(`requester/${request.by.id}`, async () => {
      const { taskId, channel, thread } = request;
      const taken = thread !== null && (await this.idOfThread(channel.id, thread)) !== null;
      if (taken || (await this.get(taskId))) return superseded;
      const running = await runningCounter(this.store, request.by.id);
      const event = { ...request, running: running.value, atMs: this.now() };
      const outcome = create(event, this.policy);
      return outcome.ok
        ? this.#commit(null, event, outcome, [running.put(running.value + 1)], extras)
        : outcome;
    });
  }

  apply(id: string, input: Input, extras: Extras = {}): Promise<Applied> {
    return this.#untilCommitted(id, async () => {
      const { tasks, counters } = this.#recent;
      const known = tasks.get(id);
      if (known) {
        const reader = { get: async (key: string) => counters.get(key) ?? this.store.get(key) };
        const applied = await this.#try(known, input, reader, extras);
        // Only a commit proves that the record was current, so a refusal is decided again.
        if (applied?.ok) return applied;
        tasks.delete(id);
      }
      const before = await this.get(id);
      return before ? this.#try(before, input, this.store, extras) : superseded;
    });
  }

  #try(before: Versioned, input: Input, reader: Reader, extras: Extras): Promise<Applied | null> {
    const dayMs = dayOf(before.task, input, this.now());
    if (dayMs === null) return this.#decide(before, input, null, extras);
    return this.#turns.take("day", async () =>
      this.#decide(before, input, { ...(await dayCounter(reader, dayMs)), atMs: dayMs }, extras),
    );
  }

  async #decide(
    before: Versioned,
    input: Input,
    day: (Counter<Day> & { atMs: number }) | null,
    extras: Extras,
  ): Promise<Applied | null> {
    const event =
      input.type === "effectStarted"
        ? { ...input, today: day?.value ?? emptyDay, atMs: day?.atMs ?? this.now() }
        : { ...input, atMs: this.now() };
    const outcome = decide(before.task, event, this.policy);
    if (!outcome.ok) return outcome;
    const counters = await runningChanges(this.store, before.task, outcome.task);
    if (day && "effectId" in event)
      counters.push(day.put(dayAfter(day.value, event.effectId, before.task, outcome.task)));
    return this.#commit(before, event, outcome, counters, extras);
  }

  /** Null when another commit came first. */
  async #commit(
    before: Versioned | null,
    event: (Event | Requested) & { atMs: number },
    outcome: Accepted,
    counters: RecordChange[],
    { blobs, also }: Extras,
  ): Promise<Applied | null> {
    const { task, facts } = outcome;
    const [key, old] = [taskKey(task.id), before?.task ?? null];
    const extra = also ? await also(outcome) : {};
    if (extra === null) return superseded;
    const { needs, blobs: added = [] } = (await blobs?.forCommit()) ?? {};
    const written = [...added, ...outcome.blobs.map(({ ref, value }) => ({ owner: key, name: ref, value }))];
    const events = [trailEntry(event, event.atMs, facts)];
    const records: RecordChange[] = [
      { op: "put", key, version: before?.version ?? 0, value: task, events, needs },
    ];
    if (task.thread !== null && task.thread !== old?.thread) {
      if (old && (await this.idOfThread(task.channel.id, task.thread)) !== null) return superseded;
      records.push({ op: "put", key: threadKey(task.channel.id, task.thread), version: 0, value: task.id });
    }
    const committed = await this.store.commit({
      records: [...records, ...counters, ...(extra.records ?? [])],
      indexes: [
        ...indexChanges(old, task, this.policy.limits),
        ...this.#followers.flatMap((follower) => follower(old, task, facts, event.atMs)),
        ...(extra.indexes ?? []),
      ],
      blobs: [...written, ...(extra.blobs ?? [])],
    });
    if (!committed) return null;
    this.#recent.noteCommit({ task, version: (before?.version ?? 0) + 1 }, counters, written);
    return outcome;
  }

  #untilCommitted(key: string, attempt: () => Promise<Applied | null>): Promise<Applied> {
    return this.#turns.take(key, async () => {
      for (let tries = 0; tries < maxTries; tries++) {
        const applied = await attempt();
        if (applied) return applied;
        await sleep(Math.random() * Math.min(tries, 20));
      }
      throw new StoreUnavailable(`A commit for ${key} lost ${maxTries} races in a row.`);
    });
  }
}

/** The time that picks the day whose counter this event moves. Null for an event that moves no money. */
function dayOf(task: Task, input: Input, nowMs: number): number | null {
  if (input.type === "effectStarted") return fits(input.worstCase, nothing) ? null : nowMs;
  const reservation = "effectId" in input ? reservationOf(task, input.effectId) : null;
  return reservation && !fits(reservation.reserved, nothing) ? reservation.sinceMs : null;
}
