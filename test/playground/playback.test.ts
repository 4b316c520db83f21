import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { loadExamples, startPlayback } from "../../src/playground/playback.js";
import { adapters, ask, label, modelAt, user } from "../models/setup.js";

const script = `
title: Desk rules
recognise: [hot desking]
answers:
  - { role: writer, text: any turn }
  - { role: writer, round: 2, turn: 0, tools: [{ name: write, input: { content: { file: draft.md } } }] }
  - { role: writer, round: 2, json: { done: true } }
`;

function examplesWith(playback: string) {
  const folder = mkdtempSync(join(tmpdir(), "tiller-examples-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "desks"));
  const files = {
    "request.md": "Write **desk rules** for R&D,\nplease.\n",
    "draft.md": "# Rules\n",
    "playback.yml": playback,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, "desks", name), text);
  return loadExamples(folder);
}

describe.each(adapters)("playback through $name", ({ name }) => {
  async function play(prompt: string, place: object = {}) {
    const server = await startPlayback({ examples: examplesWith(script) });
    onTestFinished(() => server.close());
    return ask(modelAt(server.url, name), { turns: [user(prompt)], label: { ...label, ...place } });
  }

  it.each(["<request>write *desk  rules* for R&amp;D please</request>", "About Hot-Desking!"])(
    "recognises %j",
    async (prompt) => {
      expect(await play(prompt)).toMatchObject({ turn: { text: "any turn" } });
    },
  );

  it("gives the most specific answer, with files read in", async () => {
    expect(await play("hot desking", { round: 2, turn: 1 })).toMatchObject({
      turn: { text: '{"done":true}' },
    });
    const toolCalls = [{ name: "write", input: '{"content":"# Rules\\n"}' }];
    expect(await play("hot desking", { round: 2 })).toMatchObject({ turn: { toolCalls } });
  });

  it("says how to configure a model for anything else", async () => {
    const lasting = (cause: RegExp) => ({ fault: { kind: "lasting", cause: expect.stringMatching(cause) } });
    expect(await play("Write a poem")).toMatchObject(
      lasting(/^This is playback.*\(desks\).*ANTHROPIC_API_KEY.*again\.$/),
    );
    expect(await play("hot desking", { role: "coder" })).toMatchObject(
      lasting(/no answer for the coder at stage build/),
    );
  });
});

it.each([
  ["[{ role: a }]", /answers\[0\]: needs either json/],
  ["[{ role: a, text: x, rond: 1 }]", /rond/],
  ["[{ role: a, text: x }, { role: a, text: y }]", /answers\[1\]: repeats/],
  ["[{ role: a, text: { file: gone.md } }]", /gone.md/],
  ["[{ role: a, text: { file: ../other.md } }]", /outside the example's folder/],
])("reports the mistake in %s", (answers, message) => {
  expect(() => examplesWith(`title: T\nanswers: ${answers}`)).toThrow(message);
});
