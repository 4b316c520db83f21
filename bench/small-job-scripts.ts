import type { z } from "zod";
import type { outputs } from "#tiller/core/model-outputs.js";
import type { Answer } from "#tiller/playground/vendors/call.js";
import { json, type Script } from "./models.js";
import { type SmallJob, testCommand } from "./small-jobs.js";

type Output<Name extends keyof typeof outputs> = z.input<(typeof outputs)[Name]>;

const finish = ({ summary }: SmallJob) => ({ name: "finish", input: { summary } });

function inTurn(turns: Answer["toolCalls"][], turn: number): Answer {
  const toolCalls = turns[turn - 1];
  if (!toolCalls) throw new Error(`The script has no turn ${turn}.`);
  return { toolCalls };
}

/** Nobody else tests the agent's work, so it runs the tests and sees them pass before it finishes. */
export function agentScript(job: SmallJob): Script {
  const runTests = { name: "run", input: { command: testCommand } };
  return ({ turn }) => inTurn([...job.looking, [...job.change, runTests], [finish(job)]], turn);
}

export function tillerScript(job: SmallJob): Script {
  const { title, request, criteria, summary } = job;
  const paths = Object.keys(job.result);
  const inputs = paths.filter((path) => path in job.repository);
  const judged = criteria.map((_, i) => ({ number: i + 1, ...job.evidence }));
  const brief = {
    title,
    language: "English",
    goal: request,
    constraints: [],
    criteria,
    assumptions: [],
    outOfReach: [],
    result: "code" as const,
    usesRepository: inputs.length > 0,
    repository: "",
    sandbox: "any" as const,
    actions: [],
    route: [{ stage: "build" as const, goal: title, steps: 1 }],
  };
  const step = {
    id: "change",
    title,
    role: "coder",
    action: request,
    needs: [],
    inputs,
    outputs: paths,
    criteria,
    checks: [{ kind: "tests" as const, command: testCommand }],
    serves: judged.map(({ number }) => number),
    critical: true,
    risky: false,
    secondReview: false,
    deliver: true,
  };
  return ({ role, turn }) => {
    switch (role) {
      case "navigator-intake":
        return json<Output<"intake">>({ decision: { kind: "brief", brief } });
      case "navigator-plan":
        return json<Output<"plan">>({ summary: title, steps: [step], risks: [], minScore: 0 });
      case "coder":
        return inTurn([...job.looking, [...job.change, finish(job)]], turn);
      case "screener":
        return json<Output<"screen">>({ faults: [] });
      case "code-reviewer":
        return json<Output<"review">>({
          criteria: judged.map((row) => ({ ...row, met: true })),
          earlierIssues: [],
          issues: [],
          improvement: "One more test at the boundary would document the behaviour.",
          score: 90,
        });
      case "acceptor":
        return json<Output<"assessment">>({
          summary,
          criteria: judged.map((row) => ({ ...row, status: "met" })),
        });
      default:
        throw new Error(`The script has no answer for the ${role}.`);
    }
  };
}
