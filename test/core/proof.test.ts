import { describe, expect, it } from "vitest";
import { earlierChecks } from "../../src/core/step/earlier-checks.js";
import { reviewerOf } from "../../src/core/step/file-kinds.js";
import { misquotedIn } from "../../src/core/step/review.js";
import { answer, assessment, brief, checked, finding, report, step, testRun } from "./samples.js";
import { doubts, gap, given, grows, rejects, reviews, type Scenario } from "./scenario.js";

const code = (path: string) => ({ path, kind: "code", status: "changed" }) as const;
const document = (path: string, status = "changed") => ({ path, kind: "document", status });
const changing = (job: "check" | "test", changes, rest = {}) =>
  answer(job, checked(report(), { changes, ...rest }));
const notShown = (t: Scenario) => t.hold("result").subject.notShown.map(({ sentence }) => sentence);
const change = { name: "requestChanges", reason: "Add a table" } as const;

describe("the files that changed", () => {
  it.each([
    [[document("policy.md")], "reviewer"],
    [[code("README.md")], "reviewer"],
    [[code("requirements.txt")], "code-reviewer"],
    [[document("notes.md"), code(".github/workflows/ci.yml")], "code-reviewer"],
  ])("choose the reviewer: %j", (changes, reviewer) => {
    expect(reviewerOf(changes)).toBe(reviewer);
  });

  it("send a writer back for code that no plan named", () => {
    const t = given({ first: { check: [changing("check", [code("src/auth.mjs")])] } }).click("approve");
    expect([t.begun("work").length, t.begun("review").length]).toEqual([2, 1]);
  });

  it("may be code for a writer whose plan names the file", () => {
    const check = changing("check", [code("schema.sql")], { approvedPaths: ["schema.sql"] });
    const t = given({ plans: [[step("a", { outputs: ["schema.sql"] })]], first: { check: [check] } });
    expect(t.click("approve").begun("work")).toHaveLength(1);
  });

  it("get no plain Accept if they are code and nothing ran on them", () => {
    const t = given({ always: { test: changing("test", [code("src/auth.mjs")]) } }).click("approve");
    expect([notShown(t), t.hold("result").choices[0]]).toEqual([["rules.untested"], "acceptAnyway"]);
  });

  it("get no plain Accept over a check that fails on the base too", () => {
    const old = testRun(["old"], { kind: "operator", onBase: { exitCode: 1, failed: ["old"] } });
    const t = given({
      always: { check: answer("check", report([old])), test: answer("test", report([old])) },
    });
    expect([t.click("approve").begun("work").length, t.hold("result").choices[0]]).toEqual([
      1,
      "acceptAnyway",
    ]);
  });
});

describe("earlier checks", () => {
  const format = { kind: "format", path: "a.json", format: "json" };
  const length = (max: number) => ({ kind: "length", path: "a.json", unit: "lines", min: 0, max });
  const command = { kind: "command", command: "validate a.json" };
  const passed = [step("a", { outputs: ["a.json"], checks: [format, length(10), command] })];

  it("run again when their file changes, and only then", () => {
    expect(earlierChecks(passed, [], [document("a.json")], [])).toMatchObject({
      firm: [format],
      soft: [length(10), command],
    });
    expect(earlierChecks(passed, [], [document("b.json")], [])).toMatchObject({ firm: [], soft: [] });
  });

  it("give way to a later step's check of the same kind", () => {
    const later = [...passed, step("b", { checks: [length(20)] })];
    expect(earlierChecks(later, [], [document("a.json")], []).soft).toEqual([length(20), command]);
    expect(earlierChecks(passed, [length(30)], [document("a.json")], []).soft).toEqual([command]);
  });

  it("send the work back once, and are then put to the person", () => {
    const broken = { earlier: report([], "The file does not exist.") };
    const t = given({ always: { check: changing("check", [], broken), test: changing("test", [], broken) } });
    expect([t.click("approve").begun("work").length, notShown(t)]).toEqual([2, ["rules.earlierCheckFails"]]);
  });
});

describe("a quotation", () => {
  it("is found whatever its spacing", () => {
    const criteria = ["managers  approve", "directors approve", ""].map((quote, i) => ({
      number: i + 1,
      quote,
    }));
    expect(misquotedIn(criteria, ["All managers\napprove."])).toEqual([2]);
  });

  it("that a reviewer puts right costs the work no round", () => {
    const t = given({ first: { review: [reviews({ misquoted: [1] })] } }).click("approve");
    expect([t.begun("work").length, t.hold("result").choices[0]]).toEqual([1, "accept"]);
  });

  it("that is not in the work fails a step's criterion", () => {
    const t = given({ first: { review: [reviews({ misquoted: [1] }), reviews({ misquoted: [1] })] } });
    expect(t.click("approve").begun("work")).toHaveLength(2);
  });

  it("that is not in the work fails the result's criterion, and is not shown", () => {
    const t = given({ always: { assess: assessment(1, "met", [1]) } }).click("approve");
    expect(notShown(t)).toEqual(["rules.criterionMisquoted"]);
    expect(t.read(t.hold("result").subject.assessment).criteria).toMatchObject([
      { status: "unmet", quote: "" },
    ]);
  });
});

describe("a result", () => {
  it("keeps the sceptic's risks after a requested change", () => {
    const t = given({ plans: [[step("a"), step("b")]], always: { doubt: doubts("low") } }).click("approve");
    const { gates } = t.click(change).hold("result").subject;
    expect(gates.flatMap((gate) => t.read(gate).risks)).toEqual([finding("low")]);
  });

  it("names a file that a requested change added", () => {
    const t = given({ plans: [[step("a", { deliver: true })]] }).click("approve");
    t.script("check", changing("check", [document("faq.md", "added")]));
    expect(t.click(change).hold("result").subject.delivery.documents).toEqual(["a.md", "faq.md"]);
  });

  it("comes again for a criterion that was put off, with the overrule since", () => {
    const t = given({
      brief: brief(["verify", "deliver"]),
      plans: [[step("a")], [step("b", { risky: true })]],
      first: { assess: [assessment(1, "later"), assessment(1, "unmet")] },
    });
    t.click("approve")
      .click("accept")
      .click("approve")
      .click("skip")
      .click({ name: "overrule", reason: "Fine" });
    expect(t.hold("result")).toMatchObject({ subject: { unmet: 1, overrules: [{ what: "gate" }] } });
  });

  it("has no plain Accept over a step that never passed", () => {
    const t = given({ always: { review: rejects(50, "open") } })
      .click("approve")
      .click("acceptBest");
    expect(t.hold("result").choices[0]).toBe("acceptAnyway");
  });
});

describe("an added step", () => {
  const adding = (added, plan) =>
    given({ plans: [plan], first: { "tools a": [gap], grow: [grows({ steps: [added] })] } });

  it("runs at once within what was approved", () => {
    expect(adding(step("x"), [step("a")]).click("approve").waitingOn).toEqual(["result"]);
  });

  it.each([{ role: "coder" }, { outputs: ["run.py"] }])(
    "waits for approval to bring code to writers: %j",
    (rest) => {
      const t = adding(step("x", rest), [step("a")]).click("approve");
      expect([t.hold("risky").subject.ungranted, t.begun("work x")]).toEqual([true, []]);
      expect(t.click("approve").begun("work x")).toHaveLength(1);
    },
  );

  it("waits for approval after a risky step was skipped", () => {
    const plans = [[step("a"), step("wipe", { risky: true })]];
    const t = given({
      plans,
      stalled: ["work a"],
      first: { "tools a": [gap], grow: [grows({ steps: [step("x")] })] },
    });
    t.click("approve").click("skip").release();
    expect([t.hold("risky").subject.step, t.begun("work x")]).toEqual(["x", []]);
  });
});
