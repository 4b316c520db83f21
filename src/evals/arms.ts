import type { Brief } from "../core/intake/brief.js";
import type { Answer, Answers, Job } from "../core/jobs.js";
import { sure } from "../core/kernel/decision.js";
import { holdsOf } from "../core/kernel/waiting.js";
import { noStepTests, type StepSpec } from "../core/plan/plan.js";
import { issuesToMark } from "../core/step/rounds.js";
import { stepById, type Task } from "../core/task.js";
import { Question } from "../core/thread/question.js";
import type { Library } from "../jobs/prompts/library.js";
import { freeAttempt, type Performer } from "../runtime/runner.js";
import type { Blobs } from "../store/blobs.js";
import { readText } from "../store/read-blobs.js";
import type { SuiteTask } from "./suite.js";

export const armNames = ["single", "no-review", "full"] as const;
export type Arm = (typeof armNames)[number];

/** The roles that the single agent takes the place of, by the kind of result. */
const agentRoles = { code: "coder", document: "writer" } as const;

/** Puts the `agent` prompt and every worker's tools in those roles, which keep their models and limits. */
export function agentLibrary(library: Library): Library {
  const { system } = sure(library.roles.get("agent"), "the agent's prompt");
  const workersTools = [...library.roles.values()].flatMap((role) => (role.writes ? role.tools : []));
  // An eval has no Slack channel, and a tool that cannot be used would only add to the agent's tokens.
  const tools = [...new Set(workersTools)].filter((name) => name !== "channel");
  const roles = Object.values(agentRoles).map(
    (name) => [name, { ...sure(library.roles.get(name), `the ${name}`), system, tools }] as const,
  );
  return { ...library, roles: new Map(roles) };
}

/** The core knows nothing of arms: the jobs that an arm leaves out are answered here, at no cost. */
export function armPerformer(arm: Arm, given: SuiteTask, perform: Performer): Performer {
  return async (task, effect, blobs) => {
    const { job } = effect;
    const unguided = arm === "single" ? await withoutNavigator(task, job, blobs, given) : null;
    const answer = unguided ?? (arm === "full" ? null : withoutReview(task, job));
    if (!answer) return perform(task, effect, blobs);
    return freeAttempt(async () => ({ type: "answered", answer, transcript: null }));
  };
}

const skipped = "Not judged.";

function unjudged(count: number): { number: number; evidence: string; quote: string }[] {
  return Array.from({ length: count }, (_, i) => ({ number: i + 1, evidence: skipped, quote: "" }));
}

function withoutReview(task: Task, job: Job): Answer | null {
  switch (job.kind) {
    case "screen":
      return { job: "screen", value: { faults: [] } };
    case "review": {
      const step = stepById(task, job.step);
      const criteria = unjudged(step.criteria).map((row) => ({ ...row, met: true }));
      const earlierIssues = issuesToMark(step).map((id) => ({ id, status: "fixed" as const }));
      return {
        job: "review",
        value: {
          criteria,
          earlierIssues,
          issues: [],
          improvement: skipped,
          score: 100,
          summary: "",
          misquoted: [],
        },
      };
    }
    case "doubt":
      return { job: "doubt", value: { risks: [] } };
    case "assess": {
      const rows = unjudged(sure(task.brief, "a brief").criteria);
      const criteria = rows.map((row) => ({ ...row, status: "met" as const }));
      return { job: "assess", value: { criteria, summary: skipped, misquoted: [] } };
    }
    default:
      return null;
  }
}

/** The request is the one step, and the agent's questions and their answers pass through word for word. */
async function withoutNavigator(
  task: Task,
  job: Job,
  blobs: Blobs,
  given: SuiteTask,
): Promise<Answer | null> {
  switch (job.kind) {
    case "intake":
      return { job: "intake", value: { decision: { kind: "brief", brief: briefOf(given), step: null } } };
    case "plan": {
      const steps = [stepOf(given, sure(task.stage, "a stage").version + 1)];
      return {
        job: "plan",
        value: { summary: "", steps, risks: [], minScore: 0, existing: [], lessons: [] },
      };
    }
    case "grow": {
      const { state } = stepById(task, job.step);
      if (state.phase !== "gap") throw new Error("The single agent's plan grows only for a gap.");
      const { text, assumption } = await blobs.read(state.question, Question);
      // The rules refuse a blank, and there is no navigator to put it right.
      const questions = [{ text: text.trim() || "?", suggestions: [], assumption: assumption.trim() || "-" }];
      return { job: "grow", value: { reason: text, questions, steps: [], guidance: "", existing: [] } };
    }
    case "listen":
      return { job: "listen", value: await hearing(task, job.holdId, blobs) };
    case "compensate": {
      const guidance = given.request;
      return { job: "compensate", value: { kind: "approach", guidance, role: "", steps: [], existing: [] } };
    }
    default:
      return null;
  }
}

function briefOf({ name, request, result, repository }: SuiteTask): Brief {
  return {
    title: name,
    language: "",
    goal: request,
    constraints: [],
    criteria: [request],
    assumptions: [],
    outOfReach: [],
    result,
    formats: [],
    usesRepository: repository.size > 0,
    repository: "",
    startFrom: "",
    purpose: "change",
    otherRepositories: [],
    schedule: "",
    sandbox: "embedded",
    actions: [],
    route: [{ stage: "build", goal: request, steps: 1 }],
  };
}

function stepOf({ name, request, result, outputs }: SuiteTask, version: number): StepSpec {
  return {
    id: `work-${version}`,
    title: name,
    role: agentRoles[result],
    action: request,
    needs: [],
    inputs: [],
    outputs,
    criteria: [request],
    checks: [],
    tests: noStepTests,
    serves: [1],
    critical: true,
    risky: false,
    secondReview: false,
    uses: [],
    deliver: true,
  };
}

async function hearing(task: Task, holdId: number, blobs: Blobs): Promise<Answers["listen"]> {
  const hold = holdsOf(task, "questions").find(({ id }) => id === holdId);
  const answer = await readText(blobs, sure(hold?.subject.replies[0], "a reply").text);
  return { questions: [{ number: 1, status: "answered", answer, message: 1 }], reply: "", otherRequests: [] };
}
