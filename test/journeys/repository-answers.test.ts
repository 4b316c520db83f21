import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { textOf } from "../../src/playground/slack/reading.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { temporaryRepository } from "../support/repository.js";
import { example, projectRoot, startTiller, unpaced } from "../support/tiller.js";
import { json, tool } from "./scripted-model.js";

const files = join(projectRoot, "examples/leave-approval/repository");
const { request } = example("leave-question");
const granted = (path: string) => ({ path, channels: ["*"], sandbox: "embedded" });

test("a question about the repository that it names is answered with no click, and its sources are found", async () => {
  const { remote } = temporaryRepository({}, (clone) => cpSync(files, clone, { recursive: true }));
  const repositories = {
    billing: granted(temporaryRepository({ "a.js": "" }).remote),
    "leave-app": granted(remote),
  };
  const tiller = await startTiller({ env: unpaced, config: { repositories } });
  const thread = await tiller.command(request);
  expect(textOf(await thread.card("choose:redo"))).toMatch(
    /RangeError.*\[1\] src\/leave-book\.js:9.*\[2\] test\/leave-book\.test\.js:11/s,
  );
});

test("intake reads the channel's repository without its setup, and an answer that reads nothing fetches nothing", async () => {
  const vendor = await startVendorServer({
    answer({ prompt, label }) {
      if (prompt.includes("in French")) return json({ decision: { kind: "answer", text: "Bonjour" } });
      if (label?.turn === 1) return tool("read", { path: "a.js", fromLine: 1, toLine: null });
      return json({ decision: { kind: "answer", text: 'Three.[^1]\n\n[^1]: a.js "limit = 3"' } });
    },
  });
  onTestFinished(() => vendor.close());
  const { remote } = temporaryRepository({ "a.js": "// Days\nconst limit = 3;\n" });
  const repositories = { app: { ...granted(remote), setup: "exit 1" } };
  const tiller = await startTiller({ vendor: vendor.url, env: unpaced, config: { repositories } });
  expect(textOf(await (await tiller.command("What is the limit?")).card("choose:redo"))).toContain(
    "[1] a.js:2",
  );
  rmSync(remote, { recursive: true });
  expect(textOf(await (await tiller.command("Hello, in French?")).card("choose:redo"))).toContain("Bonjour");
});
