import { say } from "../../src/text/sentence.js";
import { describe, expect, it } from "vitest";
import type { Run } from "../../src/core/evidence/check.js";
import { barredCalls } from "../../src/core/agent/brakes.js";
import { runVerdict } from "../../src/core/evidence/verdict.js";
import {
  answer,
  approver,
  assessment,
  brief,
  channel,
  deployer,
  fault,
  report,
  repository,
  requester,
  step,
  testRun,
  toolsRan,
  withRepository,
} from "./samples.js";
import { type Given, given, grows } from "./scenario.js";

const coder = (id: string, needs: string[] = []) => step(id, { role: "coder", needs });
const code = { policy: withRepository, brief: brief(["build"], { result: "code" }), plans: [[coder("a")]] };
const failing = report([testRun(["evicts the oldest"])]);

describe("evidence", () => {
  const none = { passed: 0, skipped: 2, failed: [] };
  const onBase = { exitCode: 1, failed: ["old"] };
  it.each<[string, Run, string]>([
    ["counted tests", testRun(), "passed"],
    ["a failing test, though the command exits with 0", testRun(["new"], { exitCode: 0 }), "testsFailed"],
    ["passing tests from a command that exits with 1", testRun([], { exitCode: 1 }), "broken"],
    ["a run with no tests in it", testRun([], { tests: none }), "broken"],
    ["a run with no TAP or JUnit XML", testRun([], { tests: null }), "broken"],
    ["a run that was stopped", testRun([], { exitCode: null }), "broken"],
    ["an operator's command with no counts", testRun([], { kind: "operator", tests: null }), "uncounted"],
    ["a failure that the base has too", testRun(["old"], { onBase }), "failingAlready"],
    ["a new failure with the name of an old one", testRun(["old", "old"], { onBase }), "testsFailed"],
    ["a new failure beside an old one", testRun(["old", "new"], { onBase }), "testsFailed"],
  ])("judges %s", (_, run, kind) => {
    expect(runVerdict(run).kind).toBe(kind);
  });

  it("fails the step and the gate when the coder claims success and the tests fail", () => {
    const boast = toolsRan("tree", { end: { kind: "finished", summary: "All tests pass" } });
    const t = given({
      ...code,
      always: { tools: boast, check: answer("check", failing), test: answer("test", failing) },
    });
    expect([t.click("approve").waitingOn, t.begun("review")]).toEqual([["diagnosis"], []]);
    expect(t.click("acceptBest").waitingOn).toEqual(["redGate"]);
  });

  it("runs the tests again on the merged tree", () => {
    const t = given({
      ...code,
      plans: [[coder("a"), coder("b")]],
      first: { test: [answer("test", failing)] },
    }).click("approve");
    expect([t.steps, t.waitingOn]).toEqual([{ a: "passed", b: "passed" }, ["redGate"]]);
  });

  it("reports a command after its second failure on an unchanged tree, and bars it until the tree changes", () => {
    const fails = (tree: string) => toolsRan(tree, { failedCalls: ["make"] });
    const t = given({ ...code, first: { tools: [fails("one"), fails("one"), toolsRan("two")] } }).click(
      "approve",
    );
    expect(t.begun("tools").map(({ loop }) => barredCalls(loop))).toEqual([[], [], ["make"], []]);
    expect(t.posts("barred")).toEqual([{ kind: "barred", step: "a", command: "make" }]);
  });
});

describe("a bug that a tester finds", () => {
  const plans = [[step("tests", { role: "tester" }), step("guide", { needs: ["tests"] })]];
  const found = { "check tests": [answer("check", failing)] };

  it("is not sent back to the tester, and what follows waits for its fix", () => {
    const first = { ...found, grow: [grows({ steps: [coder("fix", ["tests"])] })] };
    const t = given({ ...code, plans, first, stalled: ["work fix"] }).click("approve");
    expect(t.steps).toEqual({ tests: "passed", guide: "waiting", fix: "working" });
    expect([t.release().waitingOn, t.begun("work tests").length]).toEqual([["result"], 1]);
  });

  it("makes the gate red if nobody fixes it", () => {
    expect(
      given({ ...code, plans, first: { ...found, test: [answer("test", failing)] } }).click("approve")
        .waitingOn,
    ).toEqual(["redGate"]);
  });
});

describe("a conflict", () => {
  it("goes back as rework that costs no round, and is checked and reviewed again", () => {
    const first = { merge: [answer("merge", { tree: "marked", conflicts: ["index.ts"] })] };
    const t = given({
      ...code,
      limits: { roundsPerStep: 1 },
      plans: [[coder("a"), coder("b")]],
      first,
    }).click("approve");
    expect([t.begun("check b").length, t.begun("review b").length, t.waitingOn]).toEqual([2, 2, ["result"]]);
  });
});

describe("the repository", () => {
  const two = { repositories: { app: repository, site: repository } };
  const naming = (name: string) => brief(["build"], { result: "code", repository: name });

  it("is the one named, else the channel's only one, else none", () => {
    const tasks = [given({ policy: two, brief: naming("site") }), given(code), given({ brief: code.brief })];
    expect(tasks.map((t) => t.hold("plan").subject.grant?.repository)).toEqual(["site", "app", null]);
  });

  it("is asked for when there are several, and must be on the card", () => {
    const t = given({ ...code, policy: two });
    expect(t.tryClick({ name: "pick", repository: "other" })?.reason).toBe("invalid");
    expect(t.click({ name: "pick", repository: "site" }).task.base?.repository).toBe("site");
  });

  it.each([
    [["#other"], false, "fault"],
    [["*"], true, "fault"],
    [["#general"], true, "plan"],
  ])("granted to %j, in a channel with shared = %s, leads to a %s", (channels, shared, kind) => {
    const read = answer("read", {
      material: "thread",
      parts: 0,
      unreadable: [],
      channel: { ...channel, shared },
    });
    const t = given({
      policy: { repositories: { app: { ...repository, channels } } },
      brief: naming("app"),
      always: { read },
    });
    expect([t.waitingOn, t.begun("prepare").length]).toEqual([[kind], kind === "plan" ? 1 : 0]);
  });

  it("is not read once its grant is withdrawn", () => {
    const t = given(code);
    t.policy.repositories = {};
    expect([t.click("approve").waitingOn, t.begun("work")]).toEqual([["fault"], []]);
  });

  it("is refused before planning if it needs a sandbox that is missing, with what to install", () => {
    const policy = {
      nativeMissing: "Install bubblewrap.",
      repositories: { app: { ...repository, sandbox: "native" as const } },
    };
    const t = given({ ...code, policy });
    expect(say(t.hold("fault").subject.cause)).toContain("Install bubblewrap.");
    expect(t.begun("plan")).toEqual([]);
  });
});

describe("an action", () => {
  const shipping = (rest: Given = {}) =>
    given({ ...code, brief: brief(["build"], { result: "code", actions: ["deploy"] }), ...rest }).click(
      "approve",
    );

  it("is a pull request approved with the result, and then a command that waits for its own approver", () => {
    const t = shipping().click("acceptAndOpen");
    expect(t.hold("action").subject.action).toEqual({
      name: "deploy",
      command: "./deploy.sh",
      repository: "app",
      tree: t.task.set.tree,
      target: null,
    });
    expect([requester, approver].map((by) => t.tryClick("approve", by)?.reason)).toEqual([
      "notActionApprover",
      "notActionApprover",
    ]);
    expect([t.begun("act").length, t.click("approve", deployer).begun("act").length, t.ending]).toEqual([
      1,
      2,
      "accepted",
    ]);
  });

  it("does not run on a plain Accept, and can be skipped", () => {
    const t = shipping().click("accept").click("skip").click("skip");
    expect([t.begun("act"), t.ending]).toEqual([[], "accepted"]);
  });

  it("brings its repository with it, also to a document", () => {
    const t = given({ policy: withRepository, brief: brief(["build"], { actions: ["deploy"] }) });
    expect(t.click("approve").click("accept").hold("action").subject.action.name).toBe("deploy");
  });

  it("of another repository is no excuse for an unmet criterion", () => {
    const repositories = { app: repository, site: { ...repository, opensPullRequests: false } };
    const t = shipping({
      policy: { ...withRepository, repositories },
      brief: brief(["build"], { repository: "site", actions: ["deploy"] }),
      always: { assess: assessment(1, "later") },
    });
    expect(t.hold("result").choices[0]).toBe("acceptAnyway");
  });

  it("is not retried by any rule", () => {
    const t = shipping({ first: { act: [fault("passing")] } }).click("acceptAndOpen");
    expect([t.begun("act").length, t.hold("action").subject.earlier?.outcome]).toEqual([1, "failed"]);
  });

  it("goes to a person when its claim is found without an outcome", () => {
    const t = shipping({ stalled: ["act"] }).click("acceptAndOpen");
    t.send({ type: "effectLost", effectId: t.begun("act")[0]?.id ?? 0 });
    expect([t.begun("act").length, t.hold("action").subject.earlier?.outcome]).toEqual([1, "unknown"]);
  });

  it("that has begun finishes after a cancel and is reported, and the next does not run", () => {
    const t = shipping({ stalled: ["act"] }).click("acceptAndOpen");
    t.press("cancelled");
    expect(t.release().posts("acted")).toMatchObject([{ outcome: "succeeded" }]);
    expect([t.begun("act").length, t.ending]).toEqual([1, "cancelled"]);
  });

  it("loses its approval to a change that comes before it starts", () => {
    const t = shipping();
    t.press("paused");
    t.click("acceptAndOpen").steer("Rename it", "nothing").press("resumed");
    expect([t.begun("act"), t.waitingOn]).toEqual([[], ["plan"]]);
  });

  it("that is still running holds back a follow-up, which then starts from what it pushed", () => {
    const t = shipping({ stalled: ["act"] })
      .click("acceptAndOpen")
      .steer("Look it over once more", "brief");
    expect([t.task.phase.name, t.begun("locate")]).toEqual(["locating", []]);
    expect([t.release().task.base?.commit, t.waitingOn]).toEqual([t.task.git.pushed?.commit, ["plan"]]);
  });
});
