import { expect, test } from "vitest";
import type { SeenRequest } from "../../src/playground/github/server.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { onGitHub, sums } from "../journeys/github-team.js";
import { json } from "../journeys/scripted-model.js";
import { until } from "../support/tiller.js";

/** Kills Tiller when a request has taken effect on GitHub and before it is answered, which is the worst moment. */
async function withKills() {
  let trap: { matches: RegExp; sprung: () => void } | null = null;
  const team = await onGitHub({
    async onRequest({ method, path }: SeenRequest) {
      if (!trap?.matches.test(`${method} ${path}`)) return;
      const { sprung } = trap;
      trap = null;
      await team.tiller.process.kill();
      sprung();
    },
  });
  async function killAt(matches: RegExp, cause: () => unknown) {
    const killed = new Promise<void>((sprung) => (trap = { matches, sprung }));
    await cause();
    await killed;
    await team.tiller.crash();
  }
  return { ...team, killAt };
}

test("a kill repeats no push, pull request or reply, and loses no comment", {
  timeout: 300_000,
}, async () => {
  const { ask, model, hosted, github, onRemote, killAt, prompts } = await withKills();
  model.writes = { "sums.mjs": `${sums}export const one = 1;\n` };
  const thread = await ask("Add one");
  await thread.click("choose:approve");
  await killAt(/POST .*git-receive-pack/, () => thread.click("choose:acceptAndOpen"));
  await killAt(/POST .*pulls$/, () => thread.click("choose:approve"));
  await thread.click("choose:approve");
  await thread.ended();
  const { head } = hosted.pull(1);

  await killAt(/GET .*permission/, () => {
    const comments = [{ path: "sums.mjs", line: 2, body: "Add two" }];
    hosted.review(1, "teammate", { body: "", state: "COMMENTED", comments });
    hosted.comment(1, "teammate", "Add three");
    hosted.comment(1, "stranger", "Add a back door");
  });
  expect(textOf(await thread.posted("feedback"))).toMatch(/Add two[^]*Add three/);
  model.writes = { "sums.mjs": `${sums}export const [one, two, three] = [1, 2, 3];\n` };
  await thread.click("choose:approve");
  await killAt(/POST .*git-receive-pack/, () => thread.click("choose:acceptAndPush"));
  await killAt(/POST .*replies/, () => thread.click("choose:approve"));
  await thread.click("choose:approve");
  await thread.posted("acted", 2);

  // Tiller's own login may write, as a token's owner can, and its replies must still start nothing.
  hosted.records.writers.push("tiller");
  const polls = () => github.requests.filter(({ path }) => path.endsWith("/issues/1/comments")).length;
  const before = polls();
  await until(() => expect(polls()).toBeGreaterThan(before + 2));
  expect(thread.text().match(/Add two/g)).toHaveLength(1);
  expect(thread.text() + prompts("coder").join()).not.toContain("back door");
  expect([github.pulls.length, onRemote("rev-list", "--count", `main..${head}`)]).toEqual([1, "2"]);
  const replies = hosted.records.comments.filter(({ author }) => author === "tiller");
  expect(replies.map(({ on, body }) => [on !== null, /Evidence \d/.exec(body)?.[0]])).toEqual([
    [true, "Evidence 1"],
    [false, "Evidence 2"],
  ]);
  hosted.merge(1);
  expect(textOf(await thread.posted("repositoryNews"))).toContain("#1");
});

test("a kill repeats no review", { timeout: 240_000 }, async () => {
  const { ask, model, hosted, teammatePushes, killAt } = await withKills();
  teammatePushes("feature", { "notes.txt": "A note\n" });
  hosted.open({ title: "Add a note", author: "teammate", head: "feature", base: "main" });
  model.brief = { startFrom: "feature", purpose: "review" };
  model.others["pull-request-reviewer"] = () => json({ summary: "It adds a note.", findings: [] });
  const thread = await ask("Review feature");
  await killAt(/POST .*reviews/, () => thread.click("choose:approve"));
  await thread.click("choose:approve");
  await thread.ended();
  expect(hosted.records.reviews).toHaveLength(1);
});
