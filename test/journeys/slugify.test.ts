import { expect, onTestFinished, test } from "vitest";
import { loadExamples, play } from "../../src/playground/playback.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { git } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { example, nodeAndGitOnly, projectRoot, startTiller, unpaced } from "../support/tiller.js";
import { kept, nodeTests } from "./code-script.js";

test("a small function takes two clicks, three calls and under 14,000 input tokens", async () => {
  const examples = loadExamples(`${projectRoot}/examples`);
  const vendor = await startVendorServer({ answer: (call) => play(examples, call) });
  onTestFinished(() => vendor.close());
  const tiller = await startTiller({ vendor: vendor.url, env: { ...unpaced, PATH: nodeAndGitOnly() } });
  const thread = kept(await tiller.command(example("slugify").request));
  await thread.click("choose:approve");
  const result = textOf(await thread.card("choose:accept"));
  const patch = await thread.file(/\.patch$/);
  await thread.click("choose:accept");
  await thread.ended();

  expect(vendor.requests.map(({ call }) => call!.label!.role)).toEqual([
    "navigator-intake",
    "coder",
    "code-reviewer",
  ]);
  const read = vendor.requests.map(
    ({ usage }) => usage!.inputTokens + usage!.cacheReadTokens + usage!.cacheWriteTokens,
  );
  expect(read.reduce((sum, tokens) => sum + tokens)).toBeLessThan(14_000);
  expect(result).toContain("Letters such as ß and ø have no accent to drop");
  const delivered = temporaryFolder();
  git(delivered, ["apply"], patch);
  expect(nodeTests(delivered)).toEqual({ passed: 3, failed: [] });
});
