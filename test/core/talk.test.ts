import { describe, expect, it } from "vitest";
import type { Brief } from "../../src/core/intake/brief.js";
import type { Answers } from "../../src/core/jobs.js";
import type { StageSummary } from "../../src/core/plan/stage.js";
import type { Constraint } from "../../src/core/thread/constraints.js";
import {
  answer,
  brief,
  channel,
  fault,
  finding,
  question,
  requester,
  step,
  teammate,
  usd,
} from "./samples.js";
import { asks, doubts, gap, given, grows, hears, type Scenario } from "./scenario.js";

const finds = (rest: Partial<Answers["replies"]>) =>
  answer("replies", { changes: [], decidesInWords: false, reply: "", ...rest });
const change = (constraint: string, message = 1) =>
  finds({ changes: [{ message, constraint, alters: "nothing" }] });
const said = (messageId: string, text: string, rest: object = {}) =>
  ({
    type: "said",
    messageId,
    text,
    mentionsTiller: false,
    files: [] as string[],
    by: requester,
    ...rest,
  }) as const;
const counts = (t: Scenario) => t.begun("replies").map(({ job }) => job.kind === "replies" && job.count);

describe("a decider's plain reply", () => {
  it("steers, and the click behind it approves nothing", () => {
    const t = given({ first: { replies: [change("Until the 14th")] }, stalled: ["replies"] });
    const first = t.hold("plan").id;
    t.say("Wait, until the 14th");
    t.click("approve").release();
    expect([t.constraints, t.begun("work"), t.waitingOn]).toEqual([["Until the 14th"], [], ["plan"]]);
    expect(t.hold("plan").id).not.toBe(first);
  });

  it("that is only talk gets no answer, and the click behind it goes ahead", () => {
    const t = given({ stalled: ["replies"] });
    t.say("Lunch?");
    expect(t.click("approve").begun("work")).toEqual([]);
    expect([t.release().waitingOn, t.posts("reply"), t.posts("hint")]).toEqual([["result"], [], []]);
  });

  it("is read in one call with the rest of its burst", () => {
    const t = given();
    t.stall("read");
    for (const words of ["One", "Two", "Three"]) t.say(words);
    expect(counts(t.release())).toEqual([3]);
  });

  it("never approves, and is pointed to the buttons once", () => {
    const t = given({ always: { replies: finds({ decidesInWords: true }) } });
    t.say("Approved");
    t.say("Go ahead");
    expect([t.waitingOn, t.posts("hint").length]).toEqual([["plan"], 1]);
  });

  it("holds up no click that approves nothing", () => {
    const t = given({ stalled: ["replies"] });
    t.say("Hmm");
    expect(t.click({ name: "reject", reason: "Too long" }).constraints).toEqual(["Too long"]);
  });

  it("that cannot be read is reported, and a second click goes ahead", () => {
    const t = given({ always: { replies: fault("lasting") } });
    t.say("Hmm");
    expect([t.click("approve").begun("work"), t.posts("repliesUnread").length]).toEqual([[], 1]);
    expect(t.click("approve").waitingOn).toEqual(["fault", "result"]);
  });

  it("is read during intake, which then starts again", () => {
    const t = given({ first: { replies: [change("In French")] }, stalled: ["intake"] });
    t.say("In French, please");
    expect([t.release().constraints, t.begun("intake").length]).toEqual([["In French"], 2]);
  });

  it("is read again once it is edited", () => {
    const t = given({ first: { replies: [finds({}), change("Until the 14th")] } });
    t.say("Until the 12th is right");
    t.send({ type: "messageChanged", messageId: "m1", text: "Until the 14th", author: requester });
    expect(t.constraints).toEqual(["Until the 14th"]);
  });

  it("under a questions card is read for changes only if it is no answer, and the answers so far are kept", () => {
    const listen = [hears(["Managers", 1], null), hears(["Managers", 1], null)];
    const t = given({ first: { intake: [asks("Who?", "When?")], listen, replies: [change("In French")] } });
    t.say("Managers");
    expect(counts(t)).toEqual([]);
    t.say("And write it in French");
    expect(t.constraints).toEqual(["Managers", "In French"]);
  });

  it("is read even when the task is out of money, and takes none of it", () => {
    const t = given({ limits: { startingBudgetUsd: 0.01 } });
    t.say("Hmm");
    expect([t.waitingOn, counts(t), t.task.spent]).toEqual([["budget"], [1], usd(0)]);
  });

  it("becomes a mention when one is edited into it", () => {
    const t = given({ stalled: ["replies"] });
    t.send(said("m", "Where are we?"));
    t.send(said("m", "Where are we?", { mentionsTiller: true }));
    expect(t.posts("reply")).toHaveLength(1);
  });
});

describe("work that predates a change", () => {
  const two = { plans: [[step("a"), step("b")]], stalled: ["work b"] };

  it("is reviewed again if its review was under way", () => {
    const t = given({ stalled: ["review"] })
      .click("approve")
      .steer("British spelling", "nothing")
      .release();
    expect([t.begun("review").length, t.begun("recheck"), t.waitingOn]).toEqual([2, [], ["result"]]);
  });

  it("is checked at the gate if it had passed", () => {
    const t = given(two).click("approve").steer("British spelling", "nothing").release();
    expect([t.begun("recheck").length, t.waitingOn]).toEqual([1, ["result"]]);
  });

  it("turns the gate red if it goes against the change, and is checked again once it is fixed", () => {
    const risks = (doubts("high") as { answer: { value: Answers["recheck"] } }).answer.value;
    const t = given({ ...two, first: { recheck: [answer("recheck", risks)] } });
    expect(t.click("approve").steer("British spelling", "nothing").release().waitingOn).toEqual(["redGate"]);
    t.click("replan").click("approve");
    expect([t.begun("recheck").length, t.waitingOn]).toEqual([2, ["result"]]);
  });

  it("shows a slight conflict among the result's open findings", () => {
    const t = given({ ...two, first: { recheck: [answer("recheck", { risks: [finding("low")] })] } });
    const { subject } = t.click("approve").steer("British spelling", "nothing").release().hold("result");
    expect(subject.gates.flatMap((gate) => t.read<StageSummary>(gate).risks)).toEqual([finding("low")]);
  });
});

describe("a decider's upload", () => {
  const read = { material: "with the file", parts: 0, unreadable: [], names: { F1: "sales-2.csv" }, channel };
  const naming = [expect.stringContaining("sales-2.csv")];
  function upload(t: Scenario, rest: object = {}, found: object = {}) {
    t.script("read", answer("read", { ...read, ...found } as never));
    t.send(said("up", "[File: sales.csv]", { files: ["F1"], onlyFiles: true, ...rest }));
    return t;
  }

  it.each([false, true])(
    "with no words is a change that passed work is held to (mention: %s)",
    (mentionsTiller) => {
      const t = given({ plans: [[step("a"), step("b")]], stalled: ["work b"] }).click("approve");
      upload(t.script("recheck", answer("recheck", { risks: [finding("high")] })), {
        mentionsTiller,
      }).release();
      expect([t.constraints, t.waitingOn, counts(t), t.begun("mention")]).toEqual([
        naming,
        ["redGate"],
        [],
        [],
      ]);
    },
  );

  it("withdraws a result, so that the click behind it accepts nothing", () => {
    const t = given().click("approve");
    t.stall("read");
    upload(t).click("accept").release();
    expect([t.ending, t.waitingOn, t.constraints]).toEqual([null, ["plan"], naming]);
  });

  it("before there is a brief only has the request read again", () => {
    const t = upload(given({ stalled: ["intake"] })).release();
    expect([t.begun("intake").length, t.posts("steered"), t.waitingOn]).toEqual([2, [], ["plan"]]);
  });

  it("changes nothing if it cannot be read, or is a bystander's", () => {
    const unreadable = [{ id: "F1", name: "scan.tiff", reason: "Not a known format." }];
    const t = upload(given().click("approve"), {}, { names: {}, unreadable });
    expect([t.waitingOn, t.constraints, t.posts("unreadable").length]).toEqual([["result"], [], 1]);
    expect(upload(given().click("approve"), { by: teammate }).waitingOn).toEqual(["result"]);
  });

  it("with words is named in their change as it is kept, which is not always as it was sent", () => {
    const t = given({ first: { replies: [change("Use the corrected sales.csv.")] } });
    expect(upload(t, { onlyFiles: false }).constraints).toEqual(naming);
  });
});

describe("Request changes", () => {
  const asking = (reason: string, formats: Brief["formats"]) =>
    given({ brief: brief(["build"], { formats }) })
      .click("approve")
      .click({ name: "requestChanges", reason });

  it.each<[string, Brief["formats"]]>([
    ["Make it a Word file instead", []],
    ["can i have this in word", []],
    ["改成word文档", ["xlsx"]],
    ["Send report.docx", []],
    ["As a spreadsheet, please", ["docx"]],
    ["Markdown is enough", ["docx"]],
    ["CSV, not Excel", ["xlsx"]],
  ])("has the brief written again for another format: %s", (reason, formats) => {
    const t = asking(reason, formats);
    expect([t.begun("intake").length, t.constraints, t.waitingOn]).toEqual([2, [reason], ["plan"]]);
  });

  it.each<[string, Brief["formats"]]>([
    ["Drop the word 'very', and excellent too", []],
    ["Word the opening more kindly", []],
    ["Shorten the Word report", ["docx"]],
    ["Add a total to the CSV", []],
  ])("stays one edit otherwise: %s", (reason, formats) => {
    const t = asking(reason, formats);
    expect([t.begun("intake").length, t.waitingOn]).toEqual([1, ["result"]]);
  });
});

describe("an answer to a question", () => {
  it.each([
    [teammate, true],
    [requester, false],
  ])("after the brief is approved is only advice unless a decider gave it: $id", (by, advisory) => {
    const grow = [grows({ questions: [question("Which?")] })];
    const t = given({ first: { tools: [gap], grow, listen: [hears(["No limit", 1])] } }).click("approve");
    t.say("No limit", by);
    expect(t.task.constraints.map((ref) => t.read<Constraint>(ref))).toMatchObject([{ advisory }]);
  });

  it("cannot be an unreadable file, and a new upload takes its place", () => {
    const unreadable = [{ id: "F1", name: "scan.tiff", reason: "Not a known format." }];
    const t = given({
      first: { intake: [asks("Which?")], listen: [hears(["Sent", 1]), hears(["Sent", 2])] },
    });
    t.script(
      "read",
      ...["a", "b"].map((material) => answer("read", { material, parts: 0, unreadable, channel } as never)),
    );
    t.send(said("m1", "", { files: ["F1"] }));
    expect([t.waitingOn, t.posts("unreadable")]).toMatchObject([["questions"], [{ asAnswer: true }]]);
    t.send(said("m2", "", { files: ["F2"] }));
    expect(t.waitingOn).toEqual(["plan"]);
  });
});
