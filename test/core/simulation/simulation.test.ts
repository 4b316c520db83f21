import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { ChoiceName, Subject } from "../../../src/core/hold.js";
import { Post } from "../../../src/core/post.js";
import { Brake, RoundPart } from "../../../src/core/step/step.js";
import { Ending } from "../../../src/core/task.js";
import { bundled } from "./bundle.js";

it("keeps the rules through 3,000 random tasks, which reach every hold, choice and brake", async () => {
  const { simulate } = await bundled();
  const { reached } = simulate(1, 3000);
  const expected = [
    ...Subject.options.map(({ shape }) => `hold ${shape.kind.value}`),
    ...Post.options.map(({ shape }) => `post ${shape.kind.value}`),
    ...ChoiceName.options.map((name) => `choice ${name}`),
    ...Brake.options.map((name) => `brake ${name}`),
    ...RoundPart.options.map((name) => `failed ${name}`),
    ...Ending.options.map((name) => `ending ${name}`),
    ...["growth", "stageTime", "taskTime"].map((name) => `limit ${name}`),
    ...["reviewed", "reused", "overruled"].map((name) => `pass ${name}`),
    "schedule approved",
    "schedule replaced",
    "run approved in advance",
    "run approved again",
  ];
  expect([...reached.keys()].toSorted()).toEqual(expected.toSorted());
});

it("replays a seed exactly", async () => {
  const { simulate } = await bundled();
  expect(simulate(7, 20)).toEqual(simulate(7, 20));
});

it("has a checker that imports only types from outside its folder", () => {
  const folder = new URL("checker/", import.meta.url);
  const sources = readdirSync(folder).map((name) => readFileSync(new URL(name, folder), "utf8"));
  const imports = sources.flatMap((source) => source.match(/^import [^;]+"\.\.\/[^;]+;/gm) ?? []);
  expect(imports).not.toEqual([]);
  expect(imports.filter((statement) => !statement.startsWith("import type "))).toEqual([]);
});
