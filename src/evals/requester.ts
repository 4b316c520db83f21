import { setTimeout as sleep } from "node:timers/promises";
import type { Choice, Hold } from "../core/hold.js";
import type { Answers } from "../core/jobs.js";
import { sure } from "../core/kernel/decision.js";
import type { Person } from "../core/kernel/person.js";
import type { Task } from "../core/task.js";
import type { Material } from "../core/thread/material.js";
import type { SlackLookups } from "../jobs/context.js";
import type { Library } from "../jobs/prompts/library.js";
import type { Input, Tasks } from "../runtime/tasks.js";
import type { Blobs } from "../store/blobs.js";
import type { Store } from "../store/store.js";
import { say } from "../text/sentence.js";
import type { Cap, Stop } from "./cap.js";
import { readRun, type Run, runChange, type RunRecord } from "./runs.js";

export const by: Person = { id: "requester", standing: "member", approver: false, actions: [] };

const maxDecisions = 60;
const lookEveryMs = 50;

/** The person in every run: they approve what is proposed, answer from the script, and judge nothing. */
export class Requester {
  readonly #tasks: Tasks;
  readonly #run: Run;
  readonly #reply: string;
  readonly #retried = new Set<string>();
  #decisions = 0;

  constructor(tasks: Tasks, library: Library, run: Run) {
    this.#tasks = tasks;
    this.#run = run;
    this.#reply = library.render("reply", { answers: run.given.answers ?? "" }).trim();
  }

  /** Begins the run or takes it up again, and stays until it ends. The core's limits bound the wait. */
  async runToEnd(cap: Cap, signal: AbortSignal): Promise<{ ended: Task } | { stop: Stop }> {
    await this.#begin();
    for (;;) {
      const { task } = sure(await this.#tasks.get(this.#run.id), "the run's task");
      signal.throwIfAborted();
      const stops = task.holds.map(
        ({ subject }) => subject.kind === "fault" && cap.stopFor(say(subject.cause)),
      );
      const stop = stops.find((found) => found);
      if (stop) return { stop };
      if (await this.#act(task)) continue;
      if (task.phase.name === "ended") return { ended: task };
      await sleep(lookEveryMs);
    }
  }

  async #begin(): Promise<void> {
    const tasks = this.#tasks;
    const { id, given } = this.#run;
    if (await tasks.get(id)) return void (await tasks.apply(id, { type: "resumed", by }));
    const channel = { id: given.name, name: "team", shared: false };
    await tasks.create(
      { type: "requested", taskId: id, by, text: given.request, channel, thread: id },
      { also: () => runChange(tasks.store, id, {}) },
    );
  }

  /** False when nothing is waiting for a person. */
  async #act(task: Task): Promise<boolean> {
    const record = await readRun(this.#tasks.store, task.id);
    for (const hold of task.holds) {
      const move = this.#moveFor(task, hold, record);
      if (!move) continue;
      const tooMany = ++this.#decisions > maxDecisions;
      await this.#make(tooMany ? giveUp(`It needed more than ${maxDecisions} decisions.`) : move);
      return !tooMany;
    }
    return false;
  }

  async #make({ input, change = {} }: Move): Promise<void> {
    const { id } = this.#run;
    await this.#tasks.apply(id, input, { also: () => runChange(this.#tasks.store, id, change) });
  }

  #moveFor(
    task: Task,
    { id: holdId, subject, choices }: Hold,
    { said, askedForChange }: RunRecord,
  ): Move | null {
    const click = (choice: Choice): Move => ({ input: { type: "holdSettled", holdId, choice, by } });
    switch (subject.kind) {
      case "questions": {
        if (subject.replies.length > 0)
          return subject.heard === subject.revision ? click({ name: "assume" }) : null;
        const message = {
          messageId: `reply-${holdId}`,
          text: this.#reply,
          mentionsTiller: false,
          files: [],
        };
        return { input: { type: "said", ...message, by }, change: { said: [...said, this.#reply] } };
      }
      case "result": {
        const { late } = this.#run.given;
        const accept = choices.includes("accept") ? "accept" : "acceptAnyway";
        if (late === undefined || askedForChange || !subject.final) return click({ name: accept });
        const change = { said: [...said, late], askedForChange: true };
        return { ...click({ name: "requestChanges", reason: late }), change };
      }
      case "fault": {
        const job = JSON.stringify(subject.job);
        if (this.#retried.has(job)) return giveUp(say(subject.cause));
        this.#retried.add(job);
        return click({ name: "retry" });
      }
      case "redGate":
        return click(
          task.stage?.version === 1 ? { name: "replan" } : { name: "overrule", reason: "Scripted." },
        );
      case "plan":
      case "risky":
        return click({ name: "approve" });
      case "budget":
      case "limit":
        return click({ name: "continue" });
      case "noPlan":
        return choices.includes("continue")
          ? click({ name: "continue" })
          : giveUp(`The planner proposed no steps (${subject.outcome}).`);
      case "diagnosis":
        return click({ name: "acceptBest" });
      case "quick":
        return click({ name: "redo" });
      case "greenGate":
        return null;
      case "repository":
      case "action":
      case "call":
      case "fork":
      case "feedback":
        throw new Error(`An eval offers no choice of ${subject.kind}.`);
    }
  }
}

/** An event, and what it adds to the run's record in the same commit. */
interface Move {
  input: Input;
  change?: Partial<RunRecord>;
}

function giveUp(gaveUp: string): Move {
  return { input: { type: "cancelled", by }, change: { gaveUp } };
}

/** Does the `read` job: the thread is the request, its attachments and what the requester has said since. */
export async function readThread(
  store: Store,
  { given }: Run,
  task: Task,
  blobs: Blobs,
): Promise<Answers["read"]> {
  const { said } = await readRun(store, task.id);
  const messages = [given.request, ...said].map((text) => `## Requester\n\n${text.replaceAll(/^/gm, "> ")}`);
  const attachments = [...given.attachments].map(([name, bytes]) => {
    const ref = blobs.addBytes(bytes);
    return {
      name,
      sizeBytes: bytes.length,
      mediaType: "text/plain",
      original: ref,
      text: ref,
      tables: [],
      notices: [],
    };
  });
  const thread = blobs.addBytes(Buffer.from(messages.join("\n\n")));
  const material = blobs.add({
    thread,
    attachments,
    unreadable: [],
    fetched: {},
    links: [],
  } satisfies Material);
  return { material, parts: 0, unreadable: [], channel: task.channel };
}

/** A case has a thread and no channel around it. */
export const noSlack: SlackLookups = {
  readChannel: async () => ({ ok: true, text: "This channel has no other messages.", messages: [] }),
  timeZoneOf: async () => "UTC",
};
