import { cpSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { readSuite } from "../../src/evals/read-suite.js";
import type { Files } from "../../src/evals/suite.js";
import type { VendorAnswer, VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot, protocols, runTiller } from "../support/tiller.js";

export const shipped = readSuite(join(projectRoot, "evals"));

const json = (value: object) => ({ text: JSON.stringify(value) });
const question = {
  text: "Is there a rule that I should know?",
  suggestions: [],
  assumption: "There is none.",
};

function written(files: Files): VendorAnswer {
  const writes = [...files].map(([path, bytes]) => ({
    name: "write",
    // These amounts were worked out by no script, and a document has to say so.
    input: {
      path,
      content: String(bytes).replaceAll(/\$[\d,]+\.\d\d/g, path.endsWith(".md") ? "[$&](=)" : "$&"),
    },
  }));
  return { toolCalls: [...writes, { name: "finish", input: { summary: "Written." } }] };
}

/**
 * A model that asks when there is something to learn, and gets a task right once it has been told
 * all of it. With nothing to learn it gets it wrong until a reviewer objects.
 */
function answer({ label, prompt, system }: VendorCall): VendorAnswer {
  const task = shipped.find(({ name }) => label!.task.startsWith(`${name}.`))!;
  const told = (text = "") => prompt.includes(text.split("\n")[0]!);
  const verdict = { number: 1, evidence: "Read it.", quote: "" };
  switch (label!.role) {
    case "navigator-intake":
      return json({
        decision: told(task.answers)
          ? { kind: "brief", brief: briefFor(task) }
          : { kind: "questions", questions: [question] },
      });
    case "navigator-listen": {
      const questions = [
        { number: 1, status: "answered", answer: told(task.answers) ? task.answers : "?", message: 1 },
      ];
      return json({ questions, reply: "", otherRequests: [] });
    }
    case "navigator-plan":
      return json({ summary: "One step.", steps: [stepFor(task)], risks: [], minScore: 0 });
    case "screener":
      return json({ faults: [] });
    case "reviewer":
    case "code-reviewer": {
      const met = Boolean(task.answers ?? task.late) || label!.round > 1;
      const issues = met
        ? []
        : [{ severity: "high", location: "All", problem: "An edge is missed.", suggestion: "" }];
      const earlierIssues = label!.round > 1 ? [{ id: "1.1", status: "fixed" }] : [];
      return json({
        criteria: [{ ...verdict, met }],
        earlierIssues,
        issues,
        improvement: "None.",
        score: 80,
      });
    }
    case "acceptor":
      return json({ criteria: [{ ...verdict, status: "met" }], summary: "Done." });
  }
  if (system.startsWith("# Agent") && !told(task.answers)) {
    const input = { question: question.text, suggestions: [], assumption: question.assumption };
    return { toolCalls: [{ name: "report_gap", input }] };
  }
  return written(told(task.answers ?? task.late ?? "An edge is missed.") ? task.reference : task.wrong);
}

function briefFor({ result }: (typeof shipped)[number]) {
  const lists = { constraints: [], assumptions: [], outOfReach: [], actions: [] };
  const route = [{ stage: "build", goal: "Build it.", steps: 1 }];
  const words = { title: "Work", language: "English", goal: "Do it.", criteria: ["It is done."] };
  return { ...words, ...lists, result, usesRepository: false, repository: "", sandbox: "any", route };
}

function stepFor({ result, outputs }: (typeof shipped)[number]) {
  const flags = { critical: true, risky: false, secondReview: false, uses: [], deliver: true };
  const words = { id: "make", title: "Make it", action: "Make it.", criteria: ["It is made."] };
  const role = result === "code" ? "coder" : "writer";
  return { ...words, ...flags, role, needs: [], inputs: [], outputs, checks: [], serves: [1] };
}

/** `tiller eval` in a folder of its own. `script.instead` may answer a call in the model's place. */
export async function evalSetting() {
  const folder = temporaryFolder();
  const script: { instead?: (call: VendorCall) => VendorAnswer | undefined } = {};
  const vendor = await startVendorServer({
    apiKey: "dummy",
    answer: (call) => script.instead?.(call) ?? answer(call),
  });
  onTestFinished(() => vendor.close());
  const start = (args: string, env: Record<string, string> = protocols.messages(vendor.url)) =>
    runTiller(["eval", ...args.split(" ")], env, folder);
  return {
    folder,
    vendor,
    script,
    answer,
    start,
    run: async (args: string, env?: Record<string, string>) => {
      const program = start(args, env);
      const code = await program.exited;
      const { stdout, stderr } = program.seen;
      return { code, stdout, stderr, report: stdout.startsWith("{") ? JSON.parse(stdout) : null };
    },
    /** Makes `suite`, with one shipped task in it. */
    ownSuite: (name: string) => {
      cpSync(join(projectRoot, "evals", name), join(folder, "suite", name), { recursive: true });
      return join(folder, "suite", name);
    },
    callsOf: (id: string) => vendor.requests.flatMap(({ call }) => (call?.label?.task === id ? [call] : [])),
  };
}
