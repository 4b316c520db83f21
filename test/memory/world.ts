import { pino } from "pino";
import type { Result } from "../../src/core/events.js";
import type { Choice } from "../../src/core/hold.js";
import type { StageName } from "../../src/core/intake/brief.js";
import { callsModel, type Effect } from "../../src/core/kernel/effect.js";
import { nothing, type Spend } from "../../src/core/kernel/spend.js";
import type { Limits } from "../../src/core/policy.js";
import type { Task } from "../../src/core/task.js";
import type { Channel } from "../../src/core/thread/channel.js";
import type { CallRecord } from "../../src/jobs/agent/call-record.js";
import { appendTo, openTranscript } from "../../src/jobs/agent/transcript.js";
import { listFailures } from "../../src/memory/failures.js";
import { forget } from "../../src/memory/learn.js";
import { readStats } from "../../src/memory/stats.js";
import { channelReports } from "../../src/reports/channel-reports.js";
import { openMemory } from "../../src/memory/open.js";
import { LessonSettings } from "../../src/memory/settings.js";
import type { LessonSources } from "../../src/memory/relevant.js";
import { indexChanges, taskKey } from "../../src/runtime/task-keys.js";
import { type Input, Tasks } from "../../src/runtime/tasks.js";
import type { Blobs } from "../../src/store/blobs.js";
import {
  answer,
  brief,
  channel,
  goodResult,
  plan,
  policy,
  requester,
  step,
  toolsRan,
  usd,
} from "../core/samples.js";
import { temporaryStore } from "../support/store.js";

export interface Script {
  title?: string;
  channel?: Channel;
  stages?: StageName[];
  /** What the worker writes. */
  text?: (task: Task) => string;
  cost?: Spend;
  cacheKey?: string;
  /** In place of the result that an effect gives when all goes well. */
  result?: (effect: Effect, task: Task, blobs: Blobs) => Result | undefined | Promise<Result | undefined>;
}

export const running = new AbortController().signal;

/** Real tasks on a real store, with scripted results for their effects. Each effect takes one second. */
export async function openWorld(options: Partial<LessonSources> = {}, limits: Partial<Limits> = {}) {
  const store = options.store ?? (await temporaryStore());
  const sources = {
    store,
    embedder: null,
    settings: LessonSettings.parse({}),
    logger: pino({ level: "silent" }),
    ...options,
  };
  const memory = {
    ...openMemory(sources),
    ...channelReports(store),
    totals: () => readStats(store, null),
    allFailures: (limit: number) => listFailures(store, null, limit),
  };
  const clock = { nowMs: Date.UTC(2026, 0, 5, 9) };
  const tasks = new Tasks({
    store,
    policy: policy(limits),
    followers: [memory.follower],
    now: () => clock.nowMs,
  });
  let made = 0;

  async function start(script: Script = {}) {
    const id = `T${++made}`;
    const get = async () => (await tasks.get(id))!.task;
    const apply = async (input: Input, blobs?: Blobs) => {
      const applied = await tasks.apply(id, input, { blobs });
      if (!applied.ok) throw new Error(JSON.stringify(applied.refusal));
    };
    const settle = async () => {
      for (let turns = 0; turns < 200; turns++) {
        const task = await get();
        const effect = task.effects.find(({ state }) => state.phase === "due");
        if (!effect) break;
        const blobs = tasks.blobs(id);
        await apply({ type: "effectStarted", effectId: effect.id, worstCase: nothing });
        clock.nowMs += 1000;
        await apply(
          { type: "effectFinished", effectId: effect.id, ...(await perform(script, task, effect, blobs)) },
          blobs,
        );
      }
    };
    const handle = {
      id,
      get,
      learn: () => memory.handlers.learn!(id, running),
      async send(input: Input) {
        await apply(input);
        await settle();
      },
      async choose(...choices: Choice[]) {
        for (const choice of choices) {
          const hold = (await get()).holds.findLast((open) => open.choices.includes(choice.name))!;
          await handle.send({ type: "holdSettled", holdId: hold.id, choice, by: requester });
        }
      },
      async finish(...choices: Choice[]) {
        await handle.choose(...choices);
        await handle.learn();
        return handle;
      },
      async remove(forgotten = true) {
        const { task, version } = (await tasks.get(id))!;
        const { records = [], indexes = [] } = forgotten ? await forget(store, task) : {};
        return store.commit({
          records: [...records, { op: "delete", key: taskKey(id), version }],
          indexes: [...indexes, ...indexChanges(task, null, tasks.policy.limits)],
        });
      },
    };
    const text = script.title ?? "A policy";
    await tasks.create({
      type: "requested",
      taskId: id,
      by: requester,
      text,
      channel: script.channel ?? channel,
      thread: `${made}.0`,
    });
    await settle();
    return handle;
  }
  return { store, sources, memory, tasks, clock, start };
}

async function perform(script: Script, task: Task, effect: Effect, blobs: Blobs) {
  const { job, loop } = effect;
  const result = (await script.result?.(effect, task, blobs)) ?? usualResult(script, task, effect, blobs);
  if (!callsModel(effect) || result.type === "recalled")
    return { result, cost: nothing, call: null, cacheKey: null };
  const role = job.kind === "work" ? "writer" : job.kind;
  const opening = { model: "test:model", system: `System text of ${role}.`, tools: [], lessons: [] };
  const prompt =
    loop.transcript ??
    appendTo(blobs, openTranscript(blobs, opening).ref, {
      from: "user",
      parts: [{ type: "text", text: `Input of effect ${effect.id}: ${task.title}` }],
    });
  const transcript = appendTo(blobs, prompt, {
    from: "model",
    text: `Answer of effect ${effect.id}.`,
    toolCalls: [],
    raw: null,
  });
  const cost = script.cost ?? usd(0.01);
  const record: CallRecord = {
    label: { task: task.id, role, stage: "", step: "", round: 1, turn: loop.turn },
    model: opening.model,
    prompt,
    answer: result.type === "fault" ? { fault: result.fault, text: "" } : { transcript },
    startedAtMs: task.clock.countedToMs,
    durationMs: 1000,
    usage: { inputTokens: 100, cacheReadTokens: 0, cacheWriteTokens: 0, outputTokens: 20 },
    cost,
  };
  const cacheKey = job.kind === "work" && job.step === "draft" ? (script.cacheKey ?? null) : null;
  return {
    result: result.type === "toolsAsked" ? { ...result, transcript } : result,
    cost,
    call: blobs.add(record),
    cacheKey,
  };
}

function usualResult(script: Script, task: Task, effect: Effect, blobs: Blobs): Result {
  const { title = "A policy", stages = ["build"] } = script;
  if (effect.job.kind === "intake")
    return answer("intake", { decision: { kind: "brief", brief: brief(stages, { title }) } });
  if (effect.job.kind === "plan") return answer("plan", plan([step("draft")]));
  if (!effect.loop.tools) return goodResult(task, effect);
  const blob = blobs.addBytes(
    Buffer.from(script.text?.(task) ?? `Text of ${title}, stage ${task.closed.length}`),
  );
  const tree = blobs.add([{ path: "draft.md", blob, kind: "document", executable: false }]);
  return toolsRan(tree, { end: { kind: "finished", summary: "Wrote it" } });
}

export const approve: Choice = { name: "approve" };
export const accept: Choice = { name: "accept" };
export const cancel: Choice = { name: "cancel" };
export const reject = (reason: string): Choice => ({ name: "reject", reason });
