import { expect, it } from "vitest";
import { verdictOn } from "../../src/core/schedule/run.js";
import {
  answer,
  brief,
  fault,
  outsiders,
  plan,
  smallTask,
  step,
  teammate,
  usd,
  withRepository,
} from "./samples.js";
import { type Given, given } from "./scenario.js";
import { standingApproval } from "./simulation/schedules.js";

const timing = { cron: "0 9 * * 1", zone: "Europe/Berlin" };
const intake = (wanted = brief(), read: object = { timing }) =>
  answer("intake", { decision: { kind: "brief", brief: { ...wanted, schedule: timing.cron } }, ...read });

/** A run of a schedule that the requester has approved. */
function run({ brief: wanted, plans = [[step("a")]], ...rest }: Given = {}, policyThen = rest.policy) {
  const proposal = given({ plans, policy: policyThen, always: { intake: intake(wanted) } }).click("approve");
  const approval = standingApproval(proposal.task, (ref) => proposal.read(ref))!;
  const always = { smallPlan: answer("smallPlan", plan(plans[0]!)), ...rest.always };
  return given({ ...rest, always, run: { approval, origin: "1.0" } });
}

it("does no work where the schedule is approved, and lets a change replace it", () => {
  const t = given({ always: { intake: intake() } }).click("approve");
  expect([t.ending, t.begun("work"), t.task.schedule?.timing]).toEqual(["answered", [], timing]);
  const first = t.task.schedule;
  t.steer("Make it shorter", "nothing");
  expect(t.hold("plan").subject.schedule).toMatchObject({ replaces: true });
  expect(t.task.schedule).toEqual(first);
  expect(t.click("approve").task.schedule?.constraints).toHaveLength(1);
});

it.each([
  ["a time that the calendar cannot read", intake(brief(), {})],
  ["more than one stage", intake(brief(["design", "build"]))],
])("sends back a schedule with %s", (_, bad) => {
  const t = given({ first: { intake: [bad] }, always: { intake: intake() } });
  expect(t.begun("intake")).toHaveLength(2);
  expect(t.hold("plan").subject.stages).toEqual(["build"]);
});

it("checks and reviews a run, which waits to be accepted, and asks no model what to do", () => {
  const t = run({ plans: [[step("a"), step("b", { needs: ["a"] })]] });
  expect(t.waitingOn).toEqual(["result"]);
  expect(["intake", "plan", "check", "review"].map((job) => t.begun(job).length)).toEqual([0, 0, 2, 2]);
});

it("still waits for a run's risky step, and for its action", () => {
  const wanted = brief(["build"], { result: "code", actions: ["deploy"] });
  const t = run({
    policy: withRepository,
    brief: wanted,
    plans: [[step("a", { role: "coder", risky: true })]],
  });
  expect(t.waitingOn).toEqual(["risky"]);
  t.click("approve").click("accept");
  expect([t.waitingOn, t.begun("act")]).toEqual([["action"], []]);
});

it("asks again when a run's brief is rewritten, or it gets a repository that the card did not show", () => {
  const always = { intake: smallTask({ goal: "Something else" }) };
  const steered = run({ stalled: ["smallPlan"], always })
    .steer("Do something else", "brief")
    .release();
  const moved = run({ brief: brief(["build"], { usesRepository: true }), policy: withRepository }, {});
  for (const t of [steered, moved]) expect([t.waitingOn, t.begun("work")]).toEqual([["plan"], []]);
});

it("stops a run at its cap", () => {
  const t = run({ worstCase: usd(4.9) });
  expect([t.waitingOn, t.task.budget.microUsd]).toEqual([["budget"], 5e6]);
  expect(verdictOn(t.task)).toBe("failed");
});

it("counts a run as unread until a member acts on it, and as failed while it is stuck", () => {
  expect(verdictOn(run({ stalled: ["work"] }).task)).toBe("working");
  expect(verdictOn(run({ always: { work: fault("lasting") } }).task)).toBe("failed");
  expect(verdictOn(run().click("accept").task)).toBe("used");

  const t = run().wait(24 * 7);
  t.say("@Tiller thanks", outsiders[0], true);
  expect(verdictOn(t.task)).toBe("unread");
  t.say("@Tiller which day was that?", teammate, true);
  expect(verdictOn(t.task)).toBe("used");
});
