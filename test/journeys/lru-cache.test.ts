import { expect, test } from "vitest";
import { git } from "../support/repository.js";
import { temporaryFolder } from "../support/store.js";
import { example, nodeAndGitOnly, startTiller, threadOf, unpaced } from "../support/tiller.js";
import { kept, nodeTests, type Thread } from "./code-script.js";

const { request } = example("lru-cache");

/** Approves the four stages, accepts the result, and gives its patch. */
async function deliver(thread: Thread) {
  for (let stage = 0; stage < 4; stage++) await thread.click("choose:approve");
  await thread.card("choose:accept");
  const patch = await thread.file(/\.patch$/);
  await thread.click("choose:accept");
  await thread.ended();
  return patch;
}

test("with only Node and git, review and a test each catch a fault, and the patch passes on real Node", {
  timeout: 300_000,
}, async () => {
  const tiller = await startTiller({ env: { ...unpaced, PATH: nodeAndGitOnly() } });
  await tiller.process.printed(/embedded sandbox only/);
  const thread = kept(await tiller.command(request));
  const patch = await deliver(thread);

  expect(thread.text()).toMatch(/Issues caught: .*serious.*\n.*A slow load overwrites a newer value/);
  // The navigator is asked for a fix only when Tiller's own run of the tester's tests has failed.
  expect(thread.text()).toMatch(/added 1 step[^]*Count an overwrite as a use[^]*Result: 4 of 4 criteria met/);
  expect(thread.text()).toContain("R3: overwriting an entry saves it from eviction");
  expect(await thread.file(/^test-report\.md$/)).toContain("Passed. 11 passed, 0 failed");

  const delivered = temporaryFolder();
  git(delivered, ["apply"], patch);
  expect(nodeTests(delivered)).toEqual({ passed: 11, failed: [] });

  const beforeTheFix = temporaryFolder();
  git(beforeTheFix, ["apply"], await thread.file(/^stage\.diff$/));
  git(beforeTheFix, ["apply", "--include=*.test.mjs"], patch);
  expect(nodeTests(beforeTheFix).failed).toEqual(["R3: overwriting an entry saves it from eviction"]);

  const again = threadOf(tiller.slack, tiller.slack.say({ text: `@Tiller ${request}` }));
  again.say("We need this for the price service too.", tiller.slack.people.teammate);
  expect(await deliver(kept(again))).toBe(patch);
});
