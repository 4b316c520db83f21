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

/** Only the calls of a small task are answered, so the benchmark fails if Tiller makes any other. */
export function tillerScript(job: SmallJob): Script {
  const { title, request, criteria } = job;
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
    route: [],
  };
  const step = {
    role: "coder",
    action: request,
    inputs,
    outputs: paths,
    checks: [{ kind: "tests" as const, command: testCommand }],
  };
  return ({ role, turn }) => {
    switch (role) {
      case "navigator-intake":
        return json<Output<"intake">>({ decision: { kind: "brief", brief, step } });
      case "coder":
        return inTurn([...job.looking, [...job.change, finish(job)]], turn);
      case "code-reviewer":
        return json<Output<"review">>({
          criteria: judged.map((row) => ({ ...row, met: true })),
          earlierIssues: [],
          issues: [],
          improvement: "One more test at the boundary would document the behaviour.",
          score: 90,
        });
      default:
        throw new Error(`The script has no answer for the ${role}.`);
    }
  };
}
