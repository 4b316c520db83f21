import { type Brief, stageNames } from "../../../src/core/intake/brief.js";
import type { CheckReport } from "../../../src/core/evidence/check.js";
import { callsModel, type Effect, nameToSeek } from "../../../src/core/kernel/effect.js";
import type { Result } from "../../../src/core/events.js";
import type { StepSpec } from "../../../src/core/plan/plan.js";
import type { Answers } from "../../../src/core/jobs.js";
import type { Task } from "../../../src/core/task.js";
import * as sample from "../samples.js";
import type { Dice } from "./dice.js";
import { randomOnGitHub, randomSought } from "./github.js";

const { answer } = sample;

/** How badly the models and tools of one task behave. Each is a probability. */
export interface Temper {
  faults: number;
  /** An answer that has the right shape and breaks the rules. */
  garbage: number;
  /** A failing check, review or gate, a gap, a conflict, or one more turn. */
  trouble: number;
}

export function randomSteps(dice: Dice, task: Task, garbage: boolean): StepSpec[] {
  const ids = task.stage?.steps.map(({ id }) => id) ?? [];
  const roles =
    task.brief?.result === "code" || dice.chance(0.1)
      ? ["coder", "tester", "writer"]
      : ["writer", "researcher"];
  const steps = dice.several(1, dice.pick([1, 1, 2, 3, 6]), (i) => {
    const spec = sample.step(`s${task.nextId}-${i}`, {
      role: dice.pick(roles),
      needs: dice.some(ids, 0.25),
      criteria: dice.several(1, 2, (n) => `Criterion ${n}`),
      serves: dice.some([1], 0.2),
      critical: dice.chance(0.5),
      risky: dice.chance(0.1),
      secondReview: dice.chance(0.15),
      deliver: dice.chance(0.2),
    });
    ids.push(spec.id);
    return spec;
  });
  if (!garbage) return steps;
  const flaws = [
    { needs: ids },
    { needs: ["nowhere"] },
    { role: "constructor" },
    { criteria: [] },
    { id: ids[0] },
    { inputs: ["missing.md"] },
    { outputs: ["../up"] },
  ];
  Object.assign(dice.pick(steps), dice.pick(flaws));
  return dice.chance(0.1) ? [] : steps;
}

function randomBrief(dice: Dice, garbage: boolean, actions: string[]): Brief {
  const stages = dice.pick([
    ["build"],
    ["build"],
    ["design", "build"],
    ["verify", "deliver"],
    dice.some(stageNames, 0.3),
  ]);
  const brief = sample.brief([...stages], {
    result: dice.pick(["document", "code"]),
    actions: dice.some(actions, 0.7),
    ...(actions.length > 0 &&
      dice.chance(0.2) && {
        startFrom: dice.pick(["#7", "feature"]),
        purpose: dice.pick(["change", "change", "review", "fixCi"]),
      }),
  });
  if (!garbage) return brief;
  const flaws = [
    { criteria: [] },
    { route: [...brief.route, ...brief.route] },
    { actions: ["format-disk"] },
    { repository: "secret" },
    { sandbox: "native" },
  ];
  return Object.assign(brief, dice.pick(flaws));
}

function failingReport(dice: Dice): CheckReport {
  const { report, testRun } = sample;
  return dice.pick([
    report([], "A section is missing."),
    report([testRun([dice.pick(["evicts", "expires"])])]),
    report([testRun(["evicts"], { exitCode: 0 })]),
    report([testRun([], { exitCode: null })]),
    report([testRun([], { tests: null })]),
    report([testRun(["old"], { kind: "operator", onBase: { exitCode: 1, failed: ["old"] } })]),
  ]);
}

function randomTools(dice: Dice, task: Task, effect: Effect, trouble: boolean): Result {
  if (!trouble) return sample.goodResult(task, effect);
  if (dice.chance(0.4))
    return sample.toolsRan(`tree-${effect.id}`, {
      end: { kind: "gap", question: sample.question("Which?") },
    });
  if (dice.chance(0.3))
    return sample.toolsRan(task.set.tree, { end: { kind: "finished", summary: "All tests pass" } });
  return sample.toolsRan(task.set.tree, { failedCalls: dice.some(["make", "make"], 0.6) });
}

function randomReview(dice: Dice, task: Task, effect: Effect, garbage: boolean): Result {
  const unmet = [{ number: 1, evidence: "Not there", quote: "", met: false }];
  const rest = garbage
    ? dice.pick<Partial<Answers["review"]>>([
        { criteria: [] },
        { score: 400 },
        { improvement: " " },
        { earlierIssues: [] },
        { criteria: unmet, score: 100 },
        { misquoted: [1] },
        { misquoted: [1] },
      ])
    : {
        score: dice.between(0, 100),
        issues: dice.several(1, 3, () => sample.finding(dice.pick(["high", "high", "low"]))),
      };
  return sample.review(task, effect, rest, dice.pick(["fixed", "fixed", "open"]));
}

/** Anything that fits the shape of the effect's result. */
export function randomResult(
  dice: Dice,
  temper: Temper,
  task: Task,
  effect: Effect,
  actions: string[],
): Result {
  const { job } = effect;
  const garbage = dice.chance(temper.garbage);
  const trouble = dice.chance(temper.trouble);
  const text = garbage ? " " : "Some words";
  const questions = () => dice.several(garbage ? 0 : 1, garbage ? 12 : 2, () => sample.question(text));
  const model = callsModel(effect);
  if (dice.chance(temper.faults)) {
    if (model && dice.chance(0.3)) return sample.outage;
    return sample.fault(
      dice.pick(model ? ["passing", "passing", "invalid", "cutOff", "lasting"] : ["passing", "lasting"]),
    );
  }
  if (nameToSeek(effect) !== null) return randomSought(dice, effect);
  const startFrom = dice.pick(["", "feature"]);
  if (effect.loop.tools) return randomTools(dice, task, effect, trouble && dice.chance(0.6));
  if (model && garbage && dice.chance(0.3))
    return dice.pick([
      { type: "outOfRoom", refusedTokens: dice.pick([null, 7000, 20_000]), cause: "Too long." },
      { type: "toolsAsked", transcript: "transcript", reach: "workspace" },
    ]);

  switch (job.kind) {
    case "read": {
      const unreadable = dice.some([{ id: "F1", name: "scan.tiff", reason: "Not a known format." }], 0.2);
      return answer("read", {
        material: `thread-${dice.between(1, 3)}`,
        parts: dice.chance(0.05) ? 2 : 0,
        unreadable,
        names: unreadable.length > 0 ? {} : { F1: "sales.csv" },
        noticed: dice.some([{ name: "sales.csv", notices: ["It was read as GBK."] }], 0.1),
        channel: { ...task.channel, shared: garbage && trouble },
      });
    }
    case "digest":
      return answer(job.kind, { text });
    case "quick":
    case "answer":
      return answer(job.kind, { text, citations: [] });
    case "replies":
      return answer("replies", {
        changes: dice.several(0, dice.pick([0, 1, 2]), () => ({
          message: garbage ? dice.between(0, 3) : 1,
          constraint: text,
          alters: dice.pick(["nothing", "nothing", "plan", "brief"]),
        })),
        decidesInWords: dice.chance(0.3),
        reply: dice.pick(["", "", text]),
      });
    case "intake":
      if (dice.chance(0.2))
        return answer("intake", { decision: { kind: "questions", questions: questions() } });
      if (dice.chance(0.04)) return answer("intake", { decision: { kind: "answer", text } });
      if (dice.chance(0.05)) return answer("intake", { decision: { kind: "quick", startFrom } });
      if (dice.chance(0.25)) return sample.smallTask({ criteria: dice.several(1, garbage ? 9 : 1, String) });
      return answer("intake", { decision: { kind: "brief", brief: randomBrief(dice, garbage, actions) } });
    case "listen": {
      const heard = sample.numbers(garbage ? 1 : 2).map((number) => ({
        number,
        status: dice.pick(["open", "answered", "answered", "disputed"]),
        answer: text,
        message: garbage ? dice.between(-1, 4) : 1,
      }));
      return answer("listen", {
        questions: heard,
        reply: dice.pick(["", text]),
        otherRequests: dice.some([1, 2, 9], 0.3),
      });
    }
    case "mention":
      return answer("mention", {
        intent: dice.pick(["question", "lookUp", "courtesy", "change", "change", "change"]),
        citations: [],
        startFrom,
        reply: text,
        constraint: text,
        alters: dice.pick(["nothing", "plan", "brief"]),
      });
    case "locate":
    case "prepare":
      return randomOnGitHub(dice, task, effect);
    case "act":
      return trouble ? troubled(dice, task, effect, garbage) : randomOnGitHub(dice, task, effect);
    case "plan":
      if (dice.chance(0.06)) {
        const outcome = dice.pick(["questions", "alreadyDone", "impossible"] as const);
        return answer("plan", { outcome, reason: text, questions: questions() });
      }
      return answer("plan", sample.plan(randomSteps(dice, task, garbage), dice.pick([0, 0, 0, 70, 95])));
    case "grow": {
      const kind = dice.pick(["ask", "add", "add", "guide"]);
      const steps = kind === "add" ? randomSteps(dice, task, garbage) : [];
      return answer("grow", {
        reason: text,
        questions: kind === "ask" ? questions() : [],
        steps,
        guidance: text,
        existing: [],
      });
    }
    case "compensate":
      return answer("compensate", {
        kind: dice.pick(["approach", "approach", "role", "steps"]),
        guidance: text,
        role: dice.pick(["researcher", "coder"]),
        steps: randomSteps(dice, task, garbage),
        existing: [],
      });
    default:
      return trouble || garbage ? troubled(dice, task, effect, garbage) : sample.goodResult(task, effect);
  }
}

function troubled(dice: Dice, task: Task, effect: Effect, garbage: boolean): Result {
  const { job, id } = effect;
  switch (job.kind) {
    case "work":
      if (garbage) return answer("work", { summary: "It is all done, and perfect" });
      if (task.mayReuse && dice.chance(0.05))
        return {
          type: "recalled",
          tree: `tree-${id}`,
          summary: "As before",
          score: 80,
          issues: dice.some([{ ...sample.finding("low"), id: "1.1" }], 0.5),
        };
      break;
    case "check":
    case "test":
      if (dice.chance(0.5)) return answer(job.kind, failingReport(dice));
      return answer(
        job.kind,
        sample.checked(sample.report(dice.some([sample.testRun()], 0.5)), {
          changes: dice.some(
            [
              { path: "auth.js", kind: "code", status: "changed" },
              { path: `new-${id}.md`, kind: "document", status: "added" },
            ],
            0.5,
          ),
          diffBytes: dice.pick([500, 10_000, 30_000]),
          earlier: sample.report([], dice.pick([null, null, "The file does not exist."])),
        }),
      );
    case "screen":
      return answer("screen", { faults: dice.some([sample.finding("high")], 0.3) });
    case "review":
      return randomReview(dice, task, effect, garbage);
    case "merge":
      return answer("merge", { tree: `tree-${id}`, conflicts: ["a.md"] });
    case "recheck":
    case "doubt":
      return answer(job.kind, {
        risks: dice.several(1, 2, () => sample.finding(dice.pick(["high", "low"]))),
      });
    case "assess":
      if (garbage && dice.chance(0.7)) return sample.assessment(1, "met", [1]);
      return sample.assessment(garbage ? 3 : 1, dice.pick(["unmet", "unverified", "later", "later"]));
    case "act":
      return answer("act", { succeeded: false, detail: "It exited with 1.", url: null });
    default:
  }
  return sample.goodResult(task, effect);
}
