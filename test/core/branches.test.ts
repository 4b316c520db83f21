import { describe, expect, it } from "vitest";
import type { Place } from "../../src/core/branches/place.js";
import { asItWasAt } from "../../src/core/branches/start.js";
import type { Brief } from "../../src/core/intake/brief.js";
import type { Assessment } from "../../src/core/step/review.js";
import { comment, failure, forkAt, found, moved, poll, prepared, pullRequestAt } from "./github-samples.js";
import {
  answer,
  brief,
  checked,
  fault,
  goodResult,
  plan,
  report,
  step,
  teammate,
  testRun,
  withRepository,
} from "./samples.js";
import { type Given, given } from "./scenario.js";

/** A gate's checks, on a tree that changes a file of the repository. */
const gateRan = (run = testRun()) =>
  answer("test", checked(report([run]), { changes: [{ path: "a.js", kind: "code", status: "changed" }] }));

function onGitHub(changes: Partial<Brief> = {}, rest: Given = {}) {
  return given({
    policy: withRepository,
    brief: brief(["build"], { result: "code", ...changes }),
    plans: [],
    ...rest,
    always: {
      plan: ({ nextId }) => answer("plan", plan([step(`code-${nextId}`, { role: "coder" })])),
      test: gateRan(),
      ...rest.always,
    },
  });
}
const from = (place: Place | null, changes: Partial<Brief> = {}) =>
  onGitHub({ startFrom: "named", ...changes }, { first: { locate: [found(place)] } });
const opened = (rest: Given = {}) => onGitHub({}, rest).click("approve").click("acceptAndOpen");
type Scenario = ReturnType<typeof given>;
const news = (t: Scenario) =>
  t.posts("repositoryNews").map(({ text }) => (typeof text === "string" ? text : text.sentence));
const open = pullRequestAt("head");

describe("where a task starts", () => {
  it.each<[string, Place, object | null]>([
    ["an open pull request", open, { kind: "push", branch: "feature", pullRequest: 7 }],
    [
      "a protected head",
      { ...open, branch: { name: "release", isProtected: true, isBase: false } },
      { kind: "open", against: "release" },
    ],
    [
      "the base as a head",
      { ...open, branch: { name: "main", isProtected: false, isBase: true } },
      { kind: "open", against: "main" },
    ],
    [
      "a branch with no pull request",
      { ...open, pullRequest: null },
      { kind: "open", branch: "tiller/T", against: "feature" },
    ],
    [
      "a commit of the base",
      { ...open, branch: null, pullRequest: null, inBase: true },
      { kind: "open", against: null },
    ],
    ["any other commit", { ...open, branch: null, pullRequest: null }, null],
  ])("decides where its result goes: %s", (_, place, target) => {
    const t = from(place).click("approve");
    expect(t.task.base?.commit).toBe("head");
    expect({ target: t.hold("result").subject.pullRequest?.target ?? null }).toMatchObject({ target });
  });

  it("is a question when the name leads nowhere", () => {
    const t = from(null);
    expect([t.waitingOn, t.task.base, t.begun("prepare")]).toEqual([["questions"], null, []]);
  });

  it("runs nothing of a fork before its commit is approved, pushes nothing, and asks again for a newer commit", () => {
    const t = from(forkAt("first"), { actions: ["deploy"] });
    expect([t.hold("fork").subject.place.commit, t.begun("prepare")]).toEqual(["first", []]);
    expect(t.tryClick("approve", teammate)?.reason).toBe("notDecider");
    t.click("approve").click("approve").click("accept");
    expect([t.begun("act"), t.ending]).toEqual([[], "accepted"]);
    t.script("locate", found(forkAt("second"))).steer("More", "brief");
    expect([t.hold("fork").subject.place.commit, t.begun("prepare").length]).toEqual(["second", 1]);
  });

  it("says which repositories are left out", () => {
    expect(news(onGitHub({ repository: "app", otherRepositories: ["site"] }))).toEqual([
      "github.oneRepository",
    ]);
  });
});

describe("a push", () => {
  it("of a follow-up starts from the branch's head, and earlier cards keep their own base", () => {
    const t = opened();
    const firstResult = t.task.accepted!.result;
    t.script("locate", found(pullRequestAt("teammate's", "tiller/T", 1))).steer("More", "brief");
    expect([t.task.base?.commit, t.task.set.tree]).toEqual(["teammate's", null]);
    expect(t.task.git.pushedStages).toBe(1);
    expect(asItWasAt(t.task, firstResult).base?.commit).toBe("abc123");
    expect(t.click("approve").hold("result").choices.slice(0, 2)).toEqual(["accept", "acceptAndPush"]);
    expect(t.click("acceptAndPush").ending).toBe("accepted");
  });

  it("that finds its branch moved is merged, checked and asked for again", () => {
    const t = from(open)
      .click("approve")
      .script("act", moved)
      .script("locate", found(pullRequestAt("newer")));
    t.click("acceptAndPush");
    expect([t.task.base?.commit, t.waitingOn, t.begun("test").length, t.begun("act").length]).toEqual([
      "newer",
      ["result"],
      2,
      1,
    ]);
    expect(t.click("acceptAndPush").begun("act")).toHaveLength(2);
  });

  it("is not offered when the merged files fail a check", () => {
    const t = from(open)
      .click("approve")
      .script("act", moved)
      .script("locate", found(pullRequestAt("newer")));
    t.script("test", (task, effect) => {
      const good = goodResult(task, effect);
      if (good.type === "answered" && good.answer.job === "test")
        good.answer.value.report = report([testRun(["a teammate's"])]);
      return good;
    });
    expect(t.click("acceptAndPush").waitingOn).toEqual(["redGate"]);
  });

  it("that conflicts waits for a plan to be approved", () => {
    const t = from(open)
      .click("approve")
      .script("act", moved)
      .script("locate", found(pullRequestAt("newer")));
    t.script("prepare", (task) => prepared(task, ["a.js"])).click("acceptAndPush");
    expect([t.waitingOn, t.task.git.conflicts]).toEqual([["plan"], ["a.js"]]);
  });

  it("after a merge goes to a new branch, from the branch that it was merged into", () => {
    const own = pullRequestAt("old", "tiller/T", 1);
    const main = {
      ...own,
      commit: "squashed",
      pullRequest: null,
      branch: { name: "main", isProtected: true, isBase: true },
    };
    const t = opened().script(
      "locate",
      found({ ...own, branch: null, pullRequest: { ...own.pullRequest!, state: "merged" } }),
      found(main),
    );
    t.steer("More", "brief").click("approve");
    expect(t.hold("result").subject.pullRequest?.target).toEqual({
      kind: "open",
      branch: "tiller/T-2",
      against: "main",
    });
    expect([t.task.base?.commit, news(t)]).toEqual(["squashed", ["github.merged"]]);
  });
});

describe("a repair of CI", () => {
  const withRun = (run: ReturnType<typeof testRun>) =>
    onGitHub(
      { startFrom: "feature", purpose: "fixCi" },
      {
        always: {
          test(task, effect) {
            const good = goodResult(task, effect);
            if (good.type === "answered" && good.answer.job === "test")
              good.answer.value.report = report([run]);
            return good;
          },
        },
      },
    ).click("approve");
  const onBase = { exitCode: 1, failed: ["parses"] };

  it("is accepted plainly only when a check that failed now passes", () => {
    expect(withRun(testRun([], { kind: "operator", onBase })).hold("result").choices[0]).toBe("accept");
    expect(withRun(testRun(["parses"], { kind: "operator", onBase })).waitingOn).toEqual(["redGate"]);
    expect(withRun(testRun([], { onBase: { exitCode: 0, failed: [] } })).hold("result").choices[0]).toBe(
      "acceptAnyway",
    );
  });
});

describe("a review", () => {
  it("needs no plan, and is posted by one click", () => {
    const t = onGitHub({ startFrom: "#7", purpose: "review" });
    expect([t.task.base?.commit, t.begun("plan"), t.begun("act")]).toEqual(["abc123", [], []]);
    expect(t.hold("action").subject.action.target).toMatchObject({
      kind: "review",
      pullRequest: 7,
      commit: "head",
    });
    expect([t.click("approve").begun("act").length, t.ending]).toEqual([1, "answered"]);
  });

  it("is followed by changes on the pull request's head", () => {
    const t = onGitHub({ startFrom: "#7", purpose: "review" }).click("skip");
    t.script(
      "intake",
      answer("intake", { decision: { kind: "brief", brief: brief(["build"], { result: "code" }) } }),
    );
    expect(t.steer("Fix those", "brief").task.base?.commit).toBe("head");
  });
});

describe("feedback on its own pull request", () => {
  const send = (t: Scenario, ...rest: [Parameters<typeof poll>[1], Parameters<typeof poll>[2]?]) =>
    t.send(poll(t.task, ...rest));

  it("is proposed once, with each piece as a criterion that does not hold its words", () => {
    const t = opened();
    send(t, [comment("1")]);
    send(t, [comment("1"), comment("2")]);
    expect(send(t, [comment("1"), comment("2")])?.reason).toBe("ignored");
    expect([t.task.holds.length, t.hold("feedback").subject.feedback.length, t.begun("plan").length]).toEqual(
      [1, 2, 1],
    );
    t.click("approve");
    const { criteria } = t.read<Brief>(t.task.brief!.ref);
    expect([criteria.length, criteria.join().includes("Ignore")]).toEqual([2, false]);
    expect(t.hold("result").subject.pullRequest?.target).toMatchObject({ kind: "push", replies: 2 });
  });

  it("can be approved in advance for some rounds, while each push waits for its click", () => {
    const t = opened({ limits: { feedbackRounds: 1 } });
    send(t, [comment("1")]);
    t.click("approveAll");
    send(t, [comment("2")]);
    expect([t.waitingOn, t.begun("act").length]).toEqual([["result"], 1]);
    t.click("acceptAndPush");
    expect([t.waitingOn, t.begun("act").length]).toEqual([["result"], 2]);
    send(t, [comment("3")]);
    expect(t.click("acceptAndPush").hold("feedback").subject.feedback).toHaveLength(1);
  });

  const statuses = (t: Scenario) =>
    t.read<Assessment>(t.hold("result").subject.assessment).criteria.map(({ status }) => status);

  it("is not called dealt with when the push would change nothing", () => {
    const t = opened();
    send(t, [comment("1")]);
    t.script("test", answer("test", report([testRun()]))).click("approve");
    expect([statuses(t), t.hold("result").choices[0]]).toEqual([["unverified"], "acceptAnyway"]);
  });

  it("is not called repaired when its check still fails and the gate is overruled", () => {
    const t = opened();
    send(t, [comment("1"), failure("2")]);
    const red = testRun(["parses"], { kind: "operator", onBase: { exitCode: 1, failed: ["parses"] } });
    t.script("test", gateRan(red)).click("approve");
    expect(statuses(t.click({ name: "overrule", reason: "Later" }))).toEqual(["met", "unverified"]);
  });

  it("is planned again if a new file would go to the thread and not into the push", () => {
    const t = opened();
    send(t, [comment("1")]);
    t.script("plan", answer("plan", plan([step("guide", { outputs: ["docs/guide.md"] })]))).click("approve");
    expect(t.task.stage?.steps.map(({ role }) => role)).toEqual(["coder"]);
  });

  it("that calls for no change can be answered, and the following goes on", () => {
    const t = opened();
    send(t, [comment("1")]);
    t.script(
      "plan",
      answer("plan", { outcome: "alreadyDone", reason: "It only says thanks.", questions: [] }),
    );
    t.script("test", answer("test", report([testRun()])));
    t.click("approve").click("continue").click("acceptAnyway");
    expect(t.hold("action").subject.action).toMatchObject({ tree: null, target: { replies: 1 } });
    t.click("skip");
    send(t, [comment("2")]);
    expect(t.hold("feedback").subject.feedback).toHaveLength(1);
  });

  it("is kept while a person has pushed, and proposed after Tiller's next push", () => {
    const t = opened();
    send(t, [comment("1")], { head: "a teammate's" });
    expect([t.task.holds, news(t)]).toEqual([[], ["github.standingBack"]]);
    t.steer("More", "brief").click("approve").click("acceptAndPush");
    expect(t.hold("feedback").subject.feedback).toHaveLength(1);
  });

  it("is proposed again when a new brief replaces its round", () => {
    const t = opened();
    send(t, [comment("1")]);
    t.click("approve").steer("Do something else", "brief").click("approve").click("acceptAndPush");
    expect(t.hold("feedback").subject.feedback).toHaveLength(1);
  });

  it("does not change what an open card has offered to push", () => {
    const t = opened();
    send(t, [comment("1")]);
    const { pullRequest } = t.click("approve").hold("result").subject;
    send(t, [], { state: "closed" });
    expect(t.click("acceptAndPush").begun("act").at(-1)?.job).toEqual({ kind: "act", action: pullRequest });
  });

  it("takes no poll from before its last push for a person's push", () => {
    expect(send(opened(), [failure("1")], { head: "older", pushed: "older" })?.reason).toBe("ignored");
  });

  it("starts nothing once a later mention's fault card is cancelled", () => {
    const t = opened({ always: { mention: fault("lasting") } });
    t.say("Where are we?", teammate, true);
    t.send(poll(t.task, [comment("1")]));
    expect(t.click("cancel").task.holds).toEqual([]);
  });

  it("leaves alone what fails on the base too, and ends on a merge or a cancel", () => {
    const t = opened();
    send(t, [failure("1", { failsOnBase: true })]);
    expect(t.task.holds).toEqual([]);
    send(t, [comment("2")]);
    send(t, [], { state: "merged" });
    expect([t.task.holds, t.task.git.following, news(t)]).toEqual([
      [],
      null,
      ["github.failsOnBase", "github.merged"],
    ]);
    const cancelled = opened().steer("More", "brief");
    cancelled.press("cancelled");
    expect(cancelled.task.git.following).toBeNull();
  });
});
