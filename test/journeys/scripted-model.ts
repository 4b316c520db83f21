import type { Brief, StageName } from "../../src/core/intake/brief.js";
import type { StepSpec } from "../../src/core/plan/plan.js";
import type { Finding, Review } from "../../src/core/step/review.js";
import type { CallLabel } from "../../src/models/model.js";
import type { VendorAnswer, VendorCall } from "../../src/playground/vendors/call.js";

/** `nth` counts this role's calls in this task, from 1. */
export type Call = VendorCall & CallLabel & { nth: number };

/** Answers by role. A role that is left out, or that answers undefined, does its job without fault. */
export type Script = Record<
  string,
  (call: Call) => VendorAnswer | undefined | Promise<VendorAnswer | undefined>
>;

export const json = (value: unknown) => ({ text: JSON.stringify(value) });
export const tool = (name: string, input: object) => ({ toolCalls: [{ name, input }] });

export function brief(stages: StageName[] = ["build"], changes: Partial<Brief> = {}) {
  const whole: Brief = {
    title: "Desk rules",
    language: "English",
    goal: "Rules for sharing desks.",
    constraints: [],
    criteria: ["The rules say how to book a desk."],
    assumptions: [],
    outOfReach: [],
    result: "document",
    formats: [],
    usesRepository: false,
    repository: "",
    startFrom: "",
    purpose: "change",
    otherRepositories: [],
    schedule: "",
    sandbox: "any",
    actions: [],
    route: stages.map((stage) => ({ stage, goal: `Do the ${stage} work.`, steps: 1 })),
    ...changes,
  };
  return json({ decision: { kind: "brief", brief: whole } });
}

export const step = (id: string, changes: Partial<StepSpec> = {}): StepSpec => ({
  id,
  title: `Write the ${id}`,
  role: "writer",
  action: `Write the ${id} in plain words.`,
  needs: [],
  inputs: [],
  outputs: [`${id}.md`],
  criteria: [`The ${id} can be followed.`],
  checks: [],
  tests: { mustPass: [], changing: [], fixesBug: false },
  serves: [],
  critical: true,
  risky: false,
  secondReview: false,
  uses: [],
  deliver: true,
  ...changes,
});

export const plan = (steps: StepSpec[], summary = "Write it down.") =>
  json({ summary, steps, risks: [], minScore: 0 });

export const work = (files: Record<string, string>, summary = "Written.") => ({
  toolCalls: [
    ...Object.entries(files).map(([path, content]) => ({ name: "write", input: { path, content } })),
    { name: "finish", input: { summary } },
  ],
});

export const finding = (problem: string, severity: Finding["severity"] = "high"): Finding => ({
  severity,
  location: "Booking",
  problem,
  suggestion: "Say it outright.",
});

/** A pass, or with a `problem` a failure. Each earlier issue that the prompt lists is marked as `earlier`. */
export function review(
  { prompt }: Call,
  { problem = "", score = 90, earlier = "fixed" as "fixed" | "open" } = {},
) {
  const count = Number(/against the step's (\d+)/.exec(prompt)?.[1] ?? 1);
  return json({
    criteria: Array.from({ length: count }, (_, i) => ({
      number: i + 1,
      evidence: problem || "It is all there.",
      quote: "",
      met: problem === "",
    })),
    earlierIssues: [...prompt.matchAll(/^- (\d+\.\d+) \(/gm)].map(([, id]) => ({ id: id!, status: earlier })),
    issues: problem && earlier === "fixed" ? [finding(problem)] : [],
    improvement: "Add an example.",
    score,
  } satisfies Review);
}

export const reading = (intent: string, changes: object = {}) =>
  json({ intent, reply: "", constraint: "", alters: "nothing", ...changes });

export const growth = (reason: string, changes: object) =>
  json({ reason, questions: [], steps: [], guidance: "", ...changes });

export const compensation = (kind: string, guidance: string, changes: object = {}) =>
  json({ kind, guidance, role: "", steps: [], ...changes });

export function faultless(call: Call): VendorAnswer {
  switch (call.role) {
    case "digester":
      return { text: `Digest of part ${call.round}.` };
    case "navigator-intake":
      return brief();
    case "navigator-plan":
      return plan([step(call.stage === "build" ? "rules" : `${call.stage}-notes`)]);
    case "navigator-compensate":
      return compensation("approach", "Start again from a list of cases.");
    case "reply-reader":
      return json({ changes: [], decidesInWords: false, reply: "" });
    case "screener":
      return json({ faults: [] });
    case "reviewer":
    case "second-reviewer":
      return review(call);
    case "sceptic":
      return json({ risks: [] });
    case "acceptor":
      return json({
        criteria: [
          { number: 1, evidence: "Its first rule is booking.", quote: "Book a desk", status: "met" },
        ],
        summary: "The rules are ready.",
      });
    case "writer":
    case "researcher":
      return work({ [`${call.step}.md`]: `# Desks\n\nBook a desk a day ahead. Draft ${call.round}.\n` });
    default:
      return { fault: "http", status: 400, message: `The script has no answer for ${call.role}.` };
  }
}

/** A draft that is long enough to be screened before its review. */
export const longWork = ({ step, round }: Call) =>
  work({
    [`${step}.md`]: `# Desks\n\nBook a desk a day ahead. Draft ${round}.\n\n${"Clear your desk when you leave.\n".repeat(300)}`,
  });
