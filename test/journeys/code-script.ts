import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { onTestFinished } from "vitest";
import type { Brief } from "../../src/core/intake/brief.js";
import type { StepSpec } from "../../src/core/plan/plan.js";
import type { CallLabel } from "../../src/models/model.js";
import type { VendorAnswer, VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { lacks, onPath } from "../support/needs.js";
import { startTiller, type threadOf, unpaced } from "../support/tiller.js";
import { brief, type Call, faultless, json, plan, review, step } from "./scripted-model.js";

export type Thread = ReturnType<typeof threadOf>;

export const lacksNative = () =>
  lacks(
    "the native sandbox",
    ["bwrap", "socat", "rg"].every(onPath),
    "apt-get install bubblewrap socat ripgrep",
  );

export const tap = "node --test --test-reporter=tap";

/** Runs a folder's tests on real Node, as the person who got the patch would. */
export function nodeTests(cwd: string) {
  const output = spawnSync(process.execPath, tap.split(" ").slice(1), { cwd }).stdout.toString();
  const failed = [...output.matchAll(/^not ok \d+ - (.*)$/gm)].map(([, name]) => name);
  return { passed: Number(/^# pass (\d+)$/m.exec(output)?.[1]), failed };
}

/** With JOURNEY_TRANSCRIPTS naming a folder, the thread is left there to be read. */
export function kept(thread: Thread) {
  const folder = process.env.JOURNEY_TRANSCRIPTS;
  if (!folder) return thread;
  mkdirSync(folder, { recursive: true });
  onTestFinished(({ task }) => {
    const name = `${task.name.replaceAll(/\W+/g, "-").slice(0, 60)}-${thread.root.ts}`;
    writeFileSync(join(folder, `${name}.thread.txt`), `${thread.text()}\n`);
  });
  return thread;
}

export const use = (name: string, input: object) => ({ name, input });
export const read = (path: string) => use("read", { path, fromLine: 1, toLine: null });
export const write = (path: string, content: string) => use("write", { path, content });
export const edit = (path: string, oldText: string, newText: string) =>
  use("edit", { path, oldText, newText });
export const run = (command: string) => use("run", { command });
export const finish = use("finish", { summary: "Done." });

export const coding = (id: string, more: Partial<StepSpec> = {}) =>
  step(id, { role: "coder", outputs: [], deliver: false, ...more });

/** A task of one stage, whose reviewers pass whatever reaches them. */
export interface CodeScript {
  brief?: Partial<Brief>;
  steps: StepSpec[];
  /** By step: its rounds, each a list of turns, each a list of tool calls. The last round stands for later ones. */
  work: Record<string, ReturnType<typeof use>[][][]>;
}

/** One step that writes one file. */
export const smallChange = (changes: Partial<Brief> = {}): CodeScript => ({
  brief: changes,
  steps: [coding("change")],
  work: { change: [[[write("added.js", "export {};\n"), finish]]] },
});

export function answerFrom(script: CodeScript, sent: VendorCall): VendorAnswer {
  const call: Call = { ...sent, ...sent.label!, nth: 1 };
  if (call.role === "navigator-intake")
    return brief(["build"], { title: "A change", result: "code", ...script.brief });
  if (call.role === "navigator-plan") return plan(script.steps);
  if (call.role === "code-reviewer") return review(call);
  if (call.role === "acceptor") {
    const criteria = [{ number: 1, evidence: "The patch does it.", quote: "", status: "met" }];
    return json({ criteria, summary: "The change is ready." });
  }
  const rounds = script.work[call.step] ?? [];
  const toolCalls = (rounds[call.round - 1] ?? rounds.at(-1))?.[call.turn - 1];
  return toolCalls && call.toolNames.includes("finish") ? { toolCalls } : faultless(call);
}

/** The built program on a scripted vendor. Each of its tasks has a script of its own. */
export async function startScripted(options: Parameters<typeof startTiller>[0] = {}) {
  const tasks: { script: CodeScript; calls: VendorCall[] }[] = [];
  const vendor = await startVendorServer({
    record: false,
    answer(call) {
      const { script, calls } = tasks[Number(/Scripted task (\d+)/.exec(call.prompt)?.[1])]!;
      calls.push(call);
      return answerFrom(script, call);
    },
  });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({ ...options, env: { ...unpaced, ...options.env }, vendor: vendor.url });

  /** Gives the request to type, and what the vendor receives for it. */
  function expectTask(script: CodeScript) {
    const calls: VendorCall[] = [];
    const call = (wanted: Partial<CallLabel>) =>
      calls.find(({ label }) => isDeepStrictEqual(label, { ...label, ...wanted }))!;
    return {
      request: `Scripted task ${tasks.push({ script, calls }) - 1}`,
      calls,
      call,
      roles: () => calls.map(({ label }) => label!.role),
      /** What the tools answered to the turn before this call. */
      results(wanted: Partial<CallLabel>) {
        const last = call(wanted).turns.at(-1);
        return last?.from === "tools" ? last.results.map(({ output }) => output) : [];
      },
    };
  }

  async function start(script: CodeScript, channel?: string) {
    const task = expectTask(script);
    return { ...task, ...kept(await tiller.command(task.request, { channel })) };
  }
  return { tiller, slack: tiller.slack, expectTask, start };
}
