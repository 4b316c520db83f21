import type { Result } from "../../src/core/events.js";
import type { CheckReport, Run } from "../../src/core/evidence/check.js";
import type { Brief, StageName } from "../../src/core/intake/brief.js";
import type { Answer, Answers } from "../../src/core/jobs.js";
import { type Effect, nameToSeek } from "../../src/core/kernel/effect.js";
import type { Fault } from "../../src/core/kernel/fault.js";
import type { Person } from "../../src/core/kernel/person.js";
import type { Spend } from "../../src/core/kernel/spend.js";
import type { PlanRecord, StepSpec } from "../../src/core/plan/plan.js";
import { Limits, type Policy } from "../../src/core/policy.js";
import type { Finding, Severity } from "../../src/core/step/review.js";
import type { Task } from "../../src/core/task.js";
import type { Question } from "../../src/core/thread/question.js";
import * as github from "./github-samples.js";

function person(id: string, rest: Partial<Person> = {}): Person {
  return { id, standing: "member", approver: false, actions: [], ...rest };
}

export const requester = person("requester");
export const teammate = person("teammate");
export const colleague = person("colleague");
export const approver = person("approver", { approver: true });
export const deployer = person("deployer", { actions: ["deploy"] });
// Outsiders are configured as approvers, to show that their standing alone refuses them.
export const outsiders = (["guest", "external", "bot"] as const).map((standing) =>
  person(standing, { standing, approver: true, actions: ["deploy"] }),
);

export const channel = { id: "C1", name: "general", shared: false };
export const usd = (dollars: number): Spend => ({ microUsd: Math.round(dollars * 1e6), unpricedTokens: 0 });
export const repository = { channels: ["*"], opensPullRequests: true, sandbox: null };
export const withRepository: Partial<Policy> = {
  repositories: { app: repository },
  actions: { deploy: { command: "./deploy.sh", description: "Deploys the app", repository: "app" } },
};

export function policy(limits: Partial<Limits> = {}, rest: Partial<Policy> = {}): Policy {
  return {
    limits: Limits.parse(limits),
    connections: {},
    web: { channels: [], searches: false },
    workers: {
      writer: { writes: "document" },
      researcher: { writes: "document" },
      coder: { writes: "code" },
      tester: { writes: "test" },
    },
    repositories: {},
    actions: {},
    nativeMissing: null,
    parsable: [".json"],
    typical: { step: usd(0.5), stage: usd(0.25), millionInputTokens: usd(10) },
    ...rest,
  };
}

export function brief(stages: StageName[] = ["build"], rest: Partial<Brief> = {}): Brief {
  return {
    title: "A policy",
    language: "English",
    goal: "Write the policy",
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
    route: stages.map((stage) => ({ stage, goal: `Do the ${stage} stage`, steps: 1 })),
    ...rest,
  };
}

export function step(id: string, rest: Partial<StepSpec> = {}): StepSpec {
  const code = rest.role === "coder" || rest.role === "tester";
  return {
    id,
    title: id,
    role: "writer",
    action: `Write ${id}`,
    needs: [],
    inputs: [],
    outputs: [`${id}.md`],
    criteria: ["It is complete"],
    checks: code ? [{ kind: "tests", command: "npm test" }] : [],
    tests: { mustPass: [], changing: [], fixesBug: false },
    serves: [],
    critical: true,
    risky: false,
    secondReview: false,
    uses: [],
    deliver: false,
    ...rest,
  };
}

export function plan(steps: StepSpec[], minScore = 0): PlanRecord {
  return { summary: "A plan", steps, risks: [], minScore, existing: [], lessons: [] };
}

export function question(text: string): Question {
  return { text, suggestions: ["Yes", "No"], assumption: "Yes" };
}

export function finding(severity: Severity, problem = "Something is wrong"): Finding {
  return { severity, location: "line 1", problem, suggestion: "Put it right" };
}

export function testRun(failed: string[] = [], rest: Partial<Run> = {}): Run {
  const tests = { passed: 3, skipped: 0, failed };
  const exitCode = failed.length > 0 ? 1 : 0;
  return { command: "npm test", kind: "tests", exitCode, tests, onBase: null, output: "", ...rest };
}

export function report(runs: Run[] = [], problem: string | null = null): CheckReport {
  return { files: [{ check: "sections", path: "a.md", problem }], runs, sensitive: [] };
}

export function answer<K extends keyof Answers>(job: K, given: Partial<Answers[K]> | CheckReport): Result {
  const checks = job === "check" || job === "test";
  const judges = job === "review" || job === "assess";
  const value = checks && "files" in given ? checked(given) : judges ? { misquoted: [], ...given } : given;
  return { type: "answered", answer: { job, value } as Answer, transcript: null };
}

export function checked(report: CheckReport, rest: Partial<Answers["check"]> = {}): Answers["check"] {
  // Long enough to be screened, in a full task.
  const size = { diffBytes: 10_000, automation: false };
  return {
    report,
    ...size,
    changes: [],
    approvedPaths: [],
    earlier: { ...report, files: [], runs: [] },
    ...rest,
  };
}

export function fault(kind: Fault["kind"], cause = "The vendor said no."): Result {
  return {
    type: "fault",
    fault: kind === "passing" ? { kind, cause, retryAfterMs: null } : { kind, cause },
    transcript: null,
  };
}

export const outage: Result = {
  type: "fault",
  fault: { kind: "passing", cause: "The vendor is down.", retryAfterMs: null, outage: true },
  transcript: null,
};

export function toolsRan(
  tree: string | null,
  rest: Partial<Extract<Result, { type: "toolsRan" }>> = {},
): Result {
  return { type: "toolsRan", transcript: "transcript", tree, failedCalls: [], end: null, ...rest };
}

export const numbers = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

export function stepFor(task: Task, { job }: Effect) {
  return task.stage?.steps.find(({ id }) => "step" in job && id === job.step);
}

/** A valid review of the effect's step. It passes unless `rest` says otherwise. */
export function review(
  task: Task,
  effect: Effect,
  rest: Partial<Answers["review"]> = {},
  earlier: "fixed" | "open" = "fixed",
): Result {
  const reviewed = stepFor(task, effect);
  const open = reviewed?.state.phase === "reviewing" ? reviewed.state.draft.open : [];
  return answer("review", {
    criteria: numbers(reviewed?.criteria ?? 1).map((number) => ({
      number,
      evidence: "Seen",
      quote: "",
      met: true,
    })),
    earlierIssues: open.map(({ id }) => ({ id, status: earlier })),
    issues: [],
    improvement: "It could be shorter",
    score: 90,
    summary: "",
    ...rest,
  });
}

export function assessment(
  count: number,
  status: "met" | "unmet" | "unverified" | "later",
  misquoted: number[] = [],
): Result {
  const criteria = numbers(count).map((number) => ({ number, evidence: "Seen", quote: "A passage", status }));
  return answer("assess", { criteria, summary: "Assessed", misquoted });
}

/** What an effect gives when everything goes well. */
export function goodResult(task: Task, effect: Effect): Result {
  const { job, id } = effect;
  const name = nameToSeek(effect);
  if (name !== null) return github.sought(name, github.pullRequestAt("head"));
  if (effect.loop.tools) {
    return toolsRan(`tree-${id}`, {
      end: job.kind === "work" ? { kind: "finished", summary: "Done" } : null,
    });
  }
  switch (job.kind) {
    case "read":
      return answer("read", { material: "thread", parts: 0, unreadable: [], channel: task.channel });
    case "digest":
      return answer(job.kind, { text: "Some text" });
    case "quick":
    case "answer":
      return answer(job.kind, { text: "Some text", citations: [] });
    case "replies":
      return answer("replies", { changes: [], decidesInWords: false, reply: "" });
    case "intake":
      return answer("intake", { decision: { kind: "brief", brief: brief() } });
    case "listen": {
      const subject = task.holds.find((hold) => hold.id === job.holdId)?.subject;
      const asked = numbers(subject?.kind === "questions" ? subject.questions.length : 0);
      const questions = asked.map((number) => ({ number, status: "open" as const, answer: "", message: 0 }));
      return answer("listen", { questions, reply: "", otherRequests: [] });
    }
    case "mention":
      return answer("mention", {
        intent: "question",
        reply: "It is under way",
        citations: [],
        constraint: "",
        alters: "nothing",
      });
    case "prepare":
      return github.prepared(task);
    case "locate":
      return github.located(task, job);
    case "compare":
      return answer("compare", { tree: "theirs", report: "report", description: "text", leftOut: 0 });
    case "critique":
      return answer("critique", { summary: "Sound", findings: [], misplaced: [] });
    case "prove":
      return answer("prove", { review: "review" });
    case "plan":
      return answer(
        "plan",
        plan([step(`step-${id}`, task.git.answering.length > 0 ? { role: "coder" } : {})]),
      );
    case "smallPlan":
      return answer(
        "smallPlan",
        plan([step("task", { criteria: numbers(task.brief?.criteria ?? 1).map(String) })]),
      );
    case "work":
      return { type: "toolsAsked", transcript: "transcript", reach: "workspace" };
    case "check": {
      const role = stepFor(task, effect)?.role;
      return answer("check", report(role === "coder" || role === "tester" ? [testRun()] : []));
    }
    case "screen":
      return answer("screen", { faults: [] });
    case "review":
      return review(task, effect);
    case "merge":
      return answer("merge", { tree: `tree-${id}`, conflicts: [] });
    case "grow":
      return answer("grow", { reason: "A gap", questions: [], steps: [], guidance: "Go on", existing: [] });
    case "compensate":
      return answer("compensate", {
        kind: "approach",
        guidance: "Start over",
        role: "",
        steps: [],
        existing: [],
      });
    case "test":
      return answer("test", report(task.set.tests.length > 0 ? [testRun()] : []));
    case "recheck":
    case "doubt":
      return answer(job.kind, { risks: [] });
    case "assess":
      return assessment(task.brief?.criteria ?? 1, "met");
    case "act":
      return github.acted(job, id);
    case "call":
      return answer("call", { outcome: "succeeded", output: null, cause: null });
  }
}

export function smallTask(rest: Partial<Brief> = {}): Result {
  const { role, action, inputs, outputs, checks, tests } = step("task");
  return answer("intake", {
    decision: {
      kind: "brief",
      brief: brief([], rest),
      step: { role, action, inputs, outputs, checks, tests },
    },
  });
}
