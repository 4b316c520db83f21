import type { z } from "zod";
import { type Brief, stageNames } from "#tiller/core/intake/brief.js";
import type { StepSpec } from "#tiller/core/plan/plan.js";
import { BYTES_PER_TOKEN } from "#tiller/playground/vendors/meter.js";
import { range } from "./measure.js";
import { json, type Script } from "./models.js";

interface Shape {
  stages?: number;
  steps: number;
  needs?: (step: number) => number[];
}

/** 2 KB. */
const artifactTokens = 2048 / BYTES_PER_TOKEN;

/** Text of a given number of tokens, which differs for each label. */
function prose(label: string, tokens: number): string {
  const bytes = tokens * BYTES_PER_TOKEN;
  const sentences = range(Math.ceil(bytes / 20)).map((i) => `Point ${i} of ${label} holds for every team.`);
  return `${sentences.join(" ").slice(0, bytes - 1)}.`;
}

/** Each step needs the one that is five before it, so steps run side by side and are merged. */
const fiveChains = (i: number): number[] => (i < 5 ? [] : [i - 5]);

function brief(stages: number, steps: number): z.input<typeof Brief> {
  return {
    title: "Team handbook",
    language: "English",
    goal: prose("the goal", 40),
    constraints: range(3).map((i) => prose(`constraint ${i}`, 20)),
    criteria: [prose("the criterion", 20)],
    assumptions: [],
    outOfReach: [],
    result: "document",
    usesRepository: false,
    repository: "",
    sandbox: "any",
    actions: [],
    route: stageNames.slice(0, stages).map((stage) => ({ stage, goal: prose(stage, 15), steps })),
  };
}

const pathOf = (stage: string, step: string): string => `${stage}/${step}.md`;

function stepSpec(stage: string, i: number, needs: number[], deliver: boolean): z.input<typeof StepSpec> {
  const path = pathOf(stage, `s${i}`);
  return {
    id: `s${i}`,
    title: `Write part ${i} of the handbook`,
    role: "writer",
    action: prose(path, 40),
    needs: needs.map((need) => `s${need}`),
    inputs: needs.map((need) => pathOf(stage, `s${need}`)),
    outputs: [path],
    criteria: [prose(path, 20)],
    checks: [{ kind: "length", path, unit: "words", min: 100, max: null }],
    serves: [1],
    critical: true,
    risky: false,
    secondReview: false,
    uses: [],
    deliver,
  };
}

const finish = { name: "finish", input: { summary: prose("the summary", 40) } };
const judged = { number: 1, evidence: prose("the evidence", 30), quote: "holds for every team" };

const passingReview = {
  criteria: [{ ...judged, met: true }],
  earlierIssues: [],
  issues: [],
  improvement: prose("the improvement", 20),
  score: 90,
};

/** A model that takes a task through `stages` of `steps`, each a 2 KB document that passes at once. */
export function script({ stages = 1, steps, needs = fiveChains }: Shape): Script {
  return ({ role, stage, step }) => {
    switch (role) {
      case "navigator-intake":
        return json({ decision: { kind: "brief", brief: brief(stages, steps) } });
      case "navigator-plan": {
        const last = stage === stageNames[stages - 1];
        const specs = range(steps).map((i) => stepSpec(stage, i, needs(i), last && i === steps - 1));
        return json({ summary: prose("the plan", 30), risks: [], minScore: 0, steps: specs });
      }
      case "writer": {
        const path = pathOf(stage, step);
        return {
          toolCalls: [{ name: "write", input: { path, content: prose(path, artifactTokens) } }, finish],
        };
      }

      case "reviewer":
        return json(passingReview);
      case "sceptic":
        return json({ risks: [] });
      case "acceptor":
        return json({ summary: prose("the result", 40), criteria: [{ ...judged, status: "met" }] });
      default:
        throw new Error(`The script has no answer for the ${role}.`);
    }
  };
}
