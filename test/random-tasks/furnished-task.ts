import type { Result } from "../../src/core/events.js";
import type { Run } from "../../src/core/evidence/check.js";
import type { Survey } from "../../src/core/intake/survey.js";
import type { Answer } from "../../src/core/jobs.js";
import type { Effect } from "../../src/core/kernel/effect.js";
import type { StepSpec } from "../../src/core/plan/plan.js";
import { Limits } from "../../src/core/policy.js";
import type { Tree } from "../../src/core/step/tree.js";
import type { Material } from "../../src/core/thread/material.js";
import type { Dice } from "../core/simulation/dice.js";
import { DrivenTask, policy, requester } from "../slack/cards/driven-task.js";
import { png } from "../documents/fixtures.js";

const inputs = ["_thread/notes.txt", "_thread/log.txt", "_thread/floor.png", "_thread"];
const green = { passed: 3, skipped: 0, failed: [] };
const run: Run = {
  command: "node --test",
  kind: "tests",
  exitCode: 0,
  tests: green,
  onBase: null,
  output: "ok",
};
const citation = {
  number: 1,
  claim: "It is free.",
  source: "https://a.test/",
  quote: "Free",
  found: { kind: "page", url: "https://a.test/", readAtMs: 0 },
  path: "rules.md",
  passage: "Free.",
  isRead: true,
};

/** A wandering task whose trees, thread and repository survey can really be read, in many variations. */
export class FurnishedTask extends DrivenTask {
  constructor(readonly dice: Dice) {
    const limits = {
      decisionLogTokens: 30,
      turnsPerRound: dice.pick([1, 30]),
      gapsPerStep: dice.pick([1, 3]),
      roundsPerStep: dice.pick([1, 4]),
    };
    super("Write our leave policy", { ...policy, limits: Limits.parse(limits) });
    // As after a direct message that started a task, and so has no answer.
    if (dice.chance(0.2))
      this.task.exchanges.push({ question: this.blobs.add("Hi"), answer: this.blobs.add("") });
  }

  override finish(effect: Effect, result: Result) {
    const cost = { microUsd: 1000, unpricedTokens: this.dice.pick([0, 100]) };
    if (result.type === "answered")
      return super.finish(effect, { ...result, answer: this.#furnished(result.answer) }, cost);
    return super.finish(effect, "tree" in result ? { ...result, ...this.#work(result) } : result, cost);
  }

  /** What people do too seldom in a wander: answer in each way, take it back, pause, and follow up. */
  meddle() {
    const { dice, task } = this;
    const by = { ...requester, id: task.requester };
    const messageId = `${task.nextId}.1`;
    const said = {
      type: "said",
      messageId,
      text: "Well",
      files: dice.pick<string[]>([[], [], ["F1"], ["F2"]]),
      by,
    } as const;
    const questions = task.holds.find(({ subject }) => subject.kind === "questions");
    if (questions && dice.chance(0.3)) {
      this.apply({ type: "suggestionPicked", holdId: questions.id, question: 0, suggestion: 0, by });
      this.apply({ ...said, mentionsTiller: dice.chance(0.5) });
    } else if (questions?.subject.kind === "questions") {
      for (const { id } of dice.some(questions.subject.replies, 0.3))
        this.apply({ type: "messageChanged", messageId: id, text: null, author: null });
    } else if (dice.chance(task.phase.name === "ended" ? 0.2 : 0.02)) {
      this.apply({ type: "paused", by });
      this.apply({ ...said, mentionsTiller: true });
    }
    if (dice.chance(questions ? 0.2 : 0.01))
      this.apply({ type: "messageChanged", messageId: "0.1", text: "Well, no", author: by });
  }

  #furnished(answer: Answer): Answer {
    const { dice, blobs } = this;
    const changed = (changes: object) => ({ ...answer, value: { ...answer.value, ...changes } }) as Answer;
    switch (answer.job) {
      case "read":
        return changed({ material: blobs.add(this.#material()), parts: dice.pick([0, 0, 2]) });
      case "intake":
        if (this.task.quickAnswer && dice.chance(0.5))
          return changed({ decision: { kind: "quick", startFrom: "feature" } });
        if (answer.value.decision.kind !== "brief") return answer;
        answer.value.decision.brief.constraints = dice.some(["No fees."], 0.5);
        answer.value.decision.brief.formats = dice.some(["docx", "xlsx"] as const, 0.3);
        answer.value.decision.brief.usesRepository = dice.chance(0.5);
        return answer;
      case "prepare":
        return changed({ survey: blobs.add(this.#survey()) });
      case "plan":
        if (!("steps" in answer.value)) return answer;
        return changed({
          steps: answer.value.steps.slice(0, 3).map((spec) => this.#step(spec)),
          existing: inputs,
        });
      case "check":
      case "test":
        return changed({ report: this.#report() });
      case "review":
        return dice.chance(0.5) && answer.value.issues.length === 0
          ? changed({
              issues: [{ severity: "low", location: "Top", problem: "Stiff.", suggestion: "Relax." }],
            })
          : changed({
              earlierIssues: answer.value.earlierIssues.map(({ id }) => ({
                id,
                status: dice.pick(["open", "fixed"]),
              })),
            });
      case "merge":
        return changed({ tree: this.#tree(), conflicts: dice.some(["rules.md"], 0.05) });
      default:
        return answer;
    }
  }

  /** Gaps are frequent, and wordy summaries overflow the room for earlier stages. */
  #work(result: Result) {
    const finished = result.type === "toolsRan" && result.end?.kind === "finished";
    const question = { text: "Half days?", suggestions: [], assumption: "No." };
    const end = this.dice.chance(0.2)
      ? ({ kind: "gap", question } as const)
      : ({ kind: "finished", summary: "假".repeat(400) } as const);
    const page = {
      kind: "page",
      name: "https://a.test/",
      title: "",
      text: this.#bytes("Free."),
      readAtMs: 0,
    };
    const sources = this.dice.chance(0.2) && { sources: { list: this.blobs.add([page]), replaces: [] } };
    const repeats = finished && this.dice.chance(0.1) && { end: null, failedCalls: Array(4).fill("read a") };
    return { tree: this.#tree(), ...sources, ...(finished && { end }), ...repeats };
  }

  #bytes(text: string) {
    return this.blobs.addBytes(Buffer.from(text));
  }

  #tree() {
    const files: Tree = [
      { path: "leave.js", blob: this.#bytes("export const days = 3;\n"), kind: "code", executable: false },
      { path: "rules.md", blob: this.#bytes("Ask your manager.\n"), kind: "document", executable: false },
    ];
    const bars = { data: { url: "days.csv" }, mark: "bar", encoding: { x: { field: "days" } } };
    const computed = {
      "days.csv": "days\n3\n",
      "days.figures.mjs": "// Sums.\n",
      "days.vl.json": JSON.stringify(bars),
    };
    if (this.dice.chance(0.1)) {
      for (const [path, text] of Object.entries(computed))
        files.push({ path, blob: this.#bytes(text), kind: "document", executable: false });
      files.sort((a, b) => (a.path < b.path ? -1 : 1));
    }
    // A diff starts git, so few trees have code in them.
    return this.blobs.add(files.filter(({ kind }) => this.dice.chance(kind === "code" ? 0.02 : 0.8)));
  }

  #material(): Material {
    const file = (name: string, content: string, image = false) => ({
      name,
      sizeBytes: content.length,
      mediaType: image ? "image/png" : "text/plain",
      original: image ? this.blobs.addBytes(png(4, 4)) : this.#bytes(content),
      text: image ? null : this.#bytes(content),
      tables:
        name === "notes.txt"
          ? this.dice.some([{ name: "data.csv", csv: this.#bytes("a\n1\n"), about: "1 row." }], 0.5)
          : [],
      notices: this.dice.some(["Not read: 1 picture."], 0.3),
    });
    const files = [
      file("notes.txt", "Short."),
      file("log.txt", "Long. ".repeat(this.dice.chance(0.15) ? 50_000 : 400)),
      file("floor.png", "PNG", true),
    ];
    return {
      thread: this.#bytes(this.dice.pick(["", "> We need a policy.\n"])),
      attachments: this.dice.some(files, 0.7),
      unreadable: this.dice.some(
        [
          { id: "F1", name: "scan.tiff", reason: "It is empty." },
          { name: "https://a.test/gone", reason: "It is gone." },
        ],
        0.3,
      ),
      fetched: {},
    };
  }

  #survey(): Survey {
    const { dice } = this;
    return {
      layout: "leave.js",
      instructions: dice.pick(["", "Use tabs."]),
      checkCommands: dice.some(["npm test"], 0.5),
      failingAlready: dice.some(["npm test: 1 failed"], 0.5),
    };
  }

  #step(spec: StepSpec): StepSpec {
    const { dice } = this;
    const tester = { role: "tester", checks: [{ kind: "tests" as const, command: run.command }] };
    return {
      ...spec,
      title: "假".repeat(80),
      inputs: dice.some(inputs, 0.4),
      deliver: dice.chance(0.5),
      ...(dice.chance(0.2) && tester),
    };
  }

  #report() {
    const { dice } = this;
    const red = { exitCode: 1, tests: { ...green, failed: ["rounds up"] } };
    const runs: Run[] = [
      { ...run, ...red },
      { ...run, ...red, onBase: { exitCode: 1, failed: ["rounds up"] } },
      { ...run, kind: "command", tests: null },
      { ...run, kind: "operator", exitCode: 1, tests: null, onBase: { exitCode: 1, failed: [] } },
    ];
    return {
      files: dice.some([{ check: "length", path: "rules.md", problem: null }], 0.5),
      sensitive: dice.some(["package.json"], 0.3),
      citations: dice.pick([undefined, [], [citation]]),
      runs: dice.chance(0.3) ? [] : [run, ...dice.some(runs, 0.2)],
    };
  }
}
