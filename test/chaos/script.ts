import type { z } from "zod";
import type { outputs } from "../../src/core/model-outputs.js";
import type { StepSpec } from "../../src/core/plan/plan.js";
import type { CallLabel } from "../../src/models/model.js";
import type { Answer, VendorCall } from "../../src/playground/vendors/call.js";

/** A request says how it is to be played, so the script remembers nothing and any call can be repeated. */
export interface Job {
  name: string;
  /** All but the last are side by side. The last needs the others, and its file is the result. */
  steps: number;
  asks?: boolean;
  /** A change to the repository, followed by the deploy action. */
  code?: boolean;
  /** Every answer is billed for long reasoning, so the task runs out of budget. */
  costly?: boolean;
  /** Its last step also writes a module and its test, which the sandbox runs. */
  tested?: boolean;
  /** Its last step comments on a ticket, and then asks for the same call again. */
  calls?: boolean;
  /** It asks for a daily schedule, at this time of day in UTC. */
  daily?: string;
}

const traits = ["asks", "code", "costly", "tested", "calls"] as const;
export const resultFile = "result.md";
export const question = "Who is it for?";
export const reply = "It is for the night shift.";

export function requestFor(job: Job) {
  const words = [`${job.steps} steps`, ...traits.filter((trait) => job[trait])];
  return `Do job ${job.name} (${[...words, ...(job.daily ? [`daily at ${job.daily}`] : [])].join(", ")})`;
}

export function jobIn(text: string): Job | null {
  const [, name, steps, rest = ""] = /Do job (\S+) \((\d+) steps([^)]*)\)/.exec(text) ?? [];
  const flags = Object.fromEntries(traits.map((trait) => [trait, rest.includes(trait)]));
  return name ? { name, steps: Number(steps), ...flags, daily: /daily at (\S+)/.exec(rest)?.[1] } : null;
}

function json<K extends keyof typeof outputs>(_shape: K, value: z.input<(typeof outputs)[K]>): Answer {
  return { text: JSON.stringify(value) };
}

function intake(job: Job, round: number) {
  const questions = [{ text: question, suggestions: [], assumption: "Everyone." }];
  if (job.asks && round === 1) return json("intake", { decision: { kind: "questions", questions } });
  return json("intake", {
    decision: {
      kind: "brief",
      brief: {
        title: `Job ${job.name}`,
        language: "English",
        goal: `Finish job ${job.name}.`,
        constraints: [],
        criteria: ["The result names its task."],
        assumptions: [],
        outOfReach: [],
        result: job.code ? "code" : "document",
        usesRepository: job.code ?? false,
        repository: job.code ? "app" : "",
        schedule: job.daily ? `${job.daily.split(":").map(Number).toReversed().join(" ")} * * * UTC` : "",
        sandbox: "any",
        actions: job.code ? ["deploy"] : [],
        route: [{ stage: "build", goal: "Make the result.", steps: job.steps }],
      },
    },
  });
}

function plan(job: Job) {
  const step = (id: string, needs: string[]): StepSpec => ({
    id,
    title: `Write ${id}`,
    role: job.code ? "coder" : "writer",
    action: `Write ${id}.md.`,
    needs,
    inputs: needs.map((need) => `${need}.md`),
    outputs: [`${id}.md`],
    criteria: ["It names its task."],
    checks: [
      { kind: "length", path: `${id}.md`, unit: "words", min: 1, max: null },
      ...(job.tested && id === "result"
        ? [{ kind: "tests" as const, command: "node --test result.test.mjs" }]
        : []),
    ],
    tests: { mustPass: [], changing: [], fixesBug: false },
    serves: [1],
    critical: true,
    risky: false,
    secondReview: false,
    uses: job.calls && id === "result" ? ["desk"] : [],
    deliver: id === "result",
  });
  const parts = Array.from({ length: job.steps - 1 }, (_, index) => `part-${index + 1}`);
  const steps = [...parts.map((id) => step(id, [])), step("result", parts)];
  return json("plan", { summary: "The parts, and then the result.", steps, risks: [], minScore: 0 });
}

function hearing(prompt: string) {
  const message = prompt
    .split('<material name="reply">')
    .findIndex((text, at) => at > 0 && text.includes(reply));
  const heard = message > 0;
  return json("hearing", {
    questions: [
      {
        number: 1,
        status: heard ? "answered" : "open",
        answer: heard ? reply : "",
        message: Math.max(message, 0),
      },
    ],
    reply: "",
    otherRequests: [],
  });
}

function work({ task, step, turn }: CallLabel, job: Job | null): Answer {
  const isLast = step === "result";
  if (job?.calls && isLast && turn <= 2) {
    const input = {
      connection: "desk",
      tool: "add_comment",
      arguments: JSON.stringify({ id: task, text: "Done." }),
    };
    return { toolCalls: [{ name: "connection_change", input }] };
  }
  const test = [
    'import assert from "node:assert";',
    'import test from "node:test";',
    'import { task } from "./result.mjs";',
    `test("it names its task", () => assert.equal(task, "${task}"));`,
  ];
  const files = {
    [`${step}.md`]: `${task}\n`,
    ...(job?.tested &&
      isLast && {
        "result.mjs": `export const task = "${task}";\n`,
        "result.test.mjs": `${test.join("\n")}\n`,
      }),
  };
  return {
    toolCalls: [
      ...Object.entries(files).map(([path, content]) => ({ name: "write", input: { path, content } })),
      { name: "finish", input: { summary: "It is written." } },
    ],
  };
}

function answerFor({ label, prompt }: VendorCall, job: Job | null): Answer {
  const evidence = { number: 1, evidence: "Its only line does.", quote: label?.task ?? "" };
  switch (label?.role) {
    case "navigator-intake":
      return intake(job!, label.round);
    case "navigator-listen":
      return hearing(prompt);
    case "navigator-mention":
      return json("reading", { intent: "courtesy", reply: "", constraint: "", alters: "nothing" });
    case "reply-reader":
      return json("replies", { changes: [], decidesInWords: false, reply: "" });
    case "navigator-plan":
      return plan(job!);
    case "writer":
    case "coder":
      return work(label, job);
    case "screener":
      return json("screen", { faults: [] });
    case "reviewer":
    case "code-reviewer":
      return json("review", {
        criteria: [{ ...evidence, met: true }],
        earlierIssues: [],
        issues: [],
        improvement: "Add a heading.",
        score: 90,
      });
    case "sceptic":
      return json("risks", { risks: [] });
    case "acceptor":
      return json("assessment", { summary: "It is done.", criteria: [{ ...evidence, status: "met" }] });
    default:
      throw new Error(`The script has no answer for the role ${label?.role}.`);
  }
}

/** What a model that does as it is told would answer. */
export function scriptedAnswer(call: VendorCall): Answer {
  const job = jobIn(call.prompt);
  const usage = job?.costly ? { outputTokens: Math.min(call.maxOutputTokens, 16_000) - 1 } : {};
  return { ...answerFor(call, job), usage };
}
