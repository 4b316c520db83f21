import { expect, test } from "vitest";
import type { Limits } from "../../src/core/policy.js";
import { textOf } from "../../src/playground/slack/reading.js";
import { en } from "../../src/text/en/index.js";
import { actionsOf, kindOf } from "../support/cards.js";
import { until } from "../support/tiller.js";
import { onGitHub, sums } from "./github-team.js";
import { json } from "./scripted-model.js";

const slow = { timeout: 240_000 };

/** A task that has opened pull request #1, and follows it. */
async function following(limits: Partial<Limits> = {}) {
  const team = await onGitHub({}, {}, limits);
  const { model, hosted, github, onRemote } = team;
  const adds = (name: string) => (model.writes = { "sums.mjs": `${sums}export const ${name} = 1;\n` });
  model.isSmall = true;
  adds("one");
  const thread = await team.ask("Add one");
  await thread.click("choose:approve");
  await thread.click("choose:acceptAndOpen");
  await thread.ended();
  const branch = hosted.pull(1).head;
  const polls = () => github.requests.filter(({ path }) => path.endsWith("/issues/1/comments")).length;
  return {
    ...team,
    thread,
    branch,
    commits: () => Number(onRemote("rev-list", "--count", `main..${branch}`)),
    proposals: () => thread.messages().filter((message) => kindOf(message) === "feedback"),
    replies: () =>
      hosted.records.comments.filter(({ author }) => author === "tiller").map(({ body }) => body),
    /** A reviewer asks for a name, which the coder will then write. */
    asksFor: (name: string) => {
      adds(name);
      hosted.comment(1, "teammate", `Call it ${name}`);
    },
    polled: async () => {
      const before = polls();
      await until(() => expect(polls()).toBeGreaterThan(before + 2));
    },
  };
}

test("approval in advance covers so many rounds, within its budget, and never a push", slow, async () => {
  const { thread, model, asksFor, commits, polled, replies } = await following({
    feedbackRounds: 1,
    budgetCeilingUsd: 1,
  });
  asksFor("uno");
  await thread.click("choose:approveAll");
  await thread.click("choose:acceptAndPush");
  await thread.posted("acted", 2);

  asksFor("eins");
  await thread.card("choose:acceptAndPush");
  await polled();
  expect([commits(), replies().length]).toEqual([2, 1]);
  await thread.click("choose:acceptAndPush");
  await thread.posted("acted", 3);
  expect([commits(), replies().length]).toEqual([3, 2]);

  // The one round is used up, so it asks. This round then costs most of the dollar that is granted.
  asksFor("un");
  expect(actionsOf(await thread.posted("feedback", 3))).toContain("choose:approveAll");
  model.others.acceptor = () => ({
    ...json({ criteria: [{ number: 1, evidence: "Renamed.", quote: "", status: "met" }], summary: "Done." }),
    usage: { outputTokens: 30_000 },
  });
  await thread.click("choose:approveAll");
  await thread.click("choose:acceptAndPush");
  await thread.posted("acted", 4);
  asksFor("yksi");
  expect(actionsOf(await thread.posted("feedback", 4))).toContain("choose:approve");
});

test("it stands back for a job that fails on the base, and when a person pushes", slow, async () => {
  const team = await following();
  const { thread, hosted, branch, onRemote, asksFor, proposals, polled } = team;
  asksFor("uno");
  await thread.click("choose:approveAll");
  await thread.click("choose:acceptAndPush");
  await thread.posted("acted", 2);

  const audit = [{ name: "audit", passed: false, log: "An advisory" }];
  for (const name of ["main", branch]) hosted.addRun(onRemote("rev-parse", name), audit);
  expect(textOf(await thread.posted("repositoryNews"))).toContain("audit");

  const theirs = team.teammatePushes(branch, { "notes.txt": "Mine\n" });
  asksFor("eins");
  expect(textOf(await thread.posted("repositoryNews", 2))).toContain(en.github.standingBack({ number: 1 }));
  await polled();
  expect(proposals()).toHaveLength(1);

  // Once asked, it goes on from their commit. The comment has waited, and the approval in advance is gone.
  thread.say("@Tiller carry on");
  await thread.click("choose:approve");
  await thread.click("choose:acceptAndPush");
  const proposal = await thread.posted("feedback", 2);
  expect([textOf(proposal), actionsOf(proposal)[0]]).toEqual([
    expect.stringContaining("eins"),
    "choose:approve",
  ]);
  expect(onRemote("rev-parse", `${branch}^`)).toBe(theirs);

  hosted.close(1);
  await thread.posted("repositoryNews", 3);
  await thread.ended();
});

test(
  "a comment that calls for no change is answered, with no claim that it was dealt with",
  slow,
  async () => {
    const { thread, model, hosted, commits, replies } = await following();
    hosted.comment(1, "teammate", "Is one exported?");
    model.others["navigator-plan"] = () =>
      json({ outcome: "alreadyDone", summary: "It is.", steps: [], risks: [], minScore: 0 });
    await thread.click("choose:approve");
    await thread.click("choose:continue");
    await thread.click("choose:acceptAnyway");
    expect(textOf(await thread.posted("action"))).toContain(
      en.github.repliesEffect({ pullRequest: 1, replies: 1 }),
    );
    await thread.click("choose:approve");
    await thread.posted("acted", 2);
    const verdict = en.github.posted.verdict({ status: "unverified", comment: null });
    expect([commits(), replies()]).toEqual([1, [expect.stringContaining(verdict)]]);
  },
);
