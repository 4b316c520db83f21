import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asSeenAt } from "../../src/core/answer/named-commit.js";
import { CallEnding } from "../../src/core/kernel/outside-call.js";
import type { Job } from "../../src/core/jobs.js";
import { firstTurn } from "../../src/jobs/agent/first-turn.js";
import { jobs } from "../../src/core/jobs.js";
import { modelFor, roleNameFor } from "../../src/jobs/agent/roles.js";
import type { JobContext } from "../../src/jobs/context.js";
import { loadLibrary } from "../../src/jobs/prompts/library.js";
import { tokensIn } from "../../src/jobs/prompts/token-cap.js";
import { openCatalog } from "../../src/models/catalog.js";
import { workspaceOf } from "../../src/workspace/task-workspace.js";
import { repository } from "../core/samples.js";
import { Dice } from "../core/simulation/dice.js";
import { wander } from "../slack/cards/wander.js";
import { temporaryFolder } from "../support/store.js";
import { projectRoot } from "../support/tiller.js";
import { replica } from "../workspace/task.js";
import { FurnishedTask } from "./furnished-task.js";

const prompts = join(projectRoot, "prompts");
const maxTasks = 400;

/** A copy of the templates in which each, and each of its branches, prints its own place. */
function markedTemplates() {
  const folder = temporaryFolder();
  const places = new Set<string>();
  mkdirSync(join(folder, "inputs/parts"), { recursive: true });
  const files = readdirSync(join(prompts, "inputs"), { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => name.endsWith(".md"))) {
    const source = readFileSync(join(prompts, "inputs", file), "utf8");
    const marked = source.replaceAll(/^|\{% (?:if|elsif|else|unless|when|for) .*?%\}/g, (tag, at: number) => {
      const lines = source.slice(0, at).split("\n");
      const place = `⟦${file}:${lines.length}:${lines.at(-1)!.length + tag.length}⟧`;
      places.add(place);
      return tag + place;
    });
    writeFileSync(join(folder, "inputs", file), marked);
  }
  return { folder, places };
}

const hasRole = ({ kind }: Job) => jobs[kind].lane === "model";

// Variables are strict, so a branch that has never been rendered may be a crash that is waiting for a task.
test("every branch of every template renders from a real task, within its role's cap", async () => {
  const { folder, places: unrendered } = markedTemplates();
  // These tasks have no repository on disk to take a pull request's diff from.
  const hunks = async () => [{ path: "leave.js", lines: [{ number: 1, sign: "+", text: "export {};" }] }];
  const workspaces = { ...(await replica()), hunks };
  const library = loadLibrary([folder, prompts]);
  const catalogs = ["anthropic:claude-opus-5-5", "ollama:text-only"].map((TILLER_MODEL) =>
    openCatalog({}, { TILLER_MODEL, ANTHROPIC_API_KEY: "dummy" }),
  );
  const seen = (text: string) => {
    expect(text).not.toMatch(/undefined|NaN|\[object /);
    for (const [place] of text.matchAll(/⟦.*?⟧/g)) unrendered.delete(place);
  };
  seen(library.render("repair", { problem: "It is not JSON." }));
  seen(library.render("lessons", { lessons: [] }));
  seen(library.render("compacted", { log: ["read a.md"], latest: [{ call: "read a.md", output: "A" }] }));
  seen(library.render("cut", { bytes: 100, canRead: true }));
  for (const works of [true, false])
    seen(library.render("warning", { turnsLeft: 2, nearlyFull: true, works }));
  for (const outcome of CallEnding.shape.outcome.options)
    seen(library.render("called", { outcome, before: true, result: "Comment 2 added." }));

  for (let seed = 1; seed <= maxTasks && unrendered.size > 0; seed++) {
    const dice = new Dice(seed);
    const driven = new FurnishedTask(dice);
    const rendered = new Set<number>();
    for (let turn = 0; turn < 150; turn++) {
      wander({ below: (bound) => dice.between(0, bound - 1), text: (usual) => usual }, driven);
      driven.meddle();
      const { task, blobs, rules } = driven;
      for (const { id, job, loop } of task.effects.filter(
        (effect) => hasRole(effect.job) && !rendered.has(effect.id),
      )) {
        rendered.add(id);
        const context: JobContext = {
          task: asSeenAt(task, loop.browsed),
          browsed: loop.browsed ?? undefined,
          blobs,
          library,
          workspaces,
          catalog: dice.pick(catalogs),
          policy: {
            ...rules,
            nativeMissing: dice.pick([null, "Install it."]),
            web: { channels: dice.some(["*"], 0.5), searches: dice.chance(0.5) },
            ...(dice.chance(0.3) && {
              repositories: dice.pick([
                {},
                { a: repository, b: repository },
                { a: { ...repository, hasChecks: true } },
              ]),
            }),
          },
          memory: { relevantLessons: async () => dice.some(["Be brief."], 0.5), recall: async () => null },
          workspace: { ...(await workspaceOf(task, blobs)), base: null },
        };
        const role = library.roles.get(await roleNameFor(context, job))!;
        const first = await firstTurn(context, job, role, modelFor(context, job, role), role.inputTokens);
        const text = first!.parts.map((part) => (part.type === "text" ? part.text : "")).join("");
        expect(tokensIn(role.system + text), `Seed ${seed}, ${role.name}`).toBeLessThanOrEqual(
          role.inputTokens,
        );
        seen(text);
      }
    }
  }
  expect([...unrendered]).toEqual([]);
}, 600_000);
