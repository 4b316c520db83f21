import type { ModalView } from "@slack/types";
import { expect, test } from "vitest";
import type { StepSpec } from "../../../src/core/plan/plan.js";
import { validateView } from "../../../src/playground/slack/validate.js";
import { readClick } from "../../../src/slack/cards/controls.js";
import { modalAfterClick, modalFor, readSubmission } from "../../../src/slack/cards/modals.js";
import { checked, report } from "../../core/samples.js";
import {
  buttonsOf,
  DrivenTask,
  plan,
  policy,
  brief,
  requester,
  step,
  teammate,
  wordsOf,
} from "./driven-task.js";

function expectValid(view: ModalView) {
  expect(validateView(view)).toBeUndefined();
}

/** A modal as a person fills it in. What was not typed is sent back as it was shown. */
class Filling {
  readonly #typed = new Map<string, object>();

  constructor(
    readonly driven: DrivenTask,
    public view: ModalView,
  ) {
    expectValid(view);
  }

  static async open(driven: DrivenTask, key: string | number, label: string) {
    const click = readClick(buttonsOf(await driven.card(key)).get(label));
    if (click?.kind !== "modal") throw new Error(`${label} opens no modal.`);
    return new Filling(driven, await modalFor(click, driven.source));
  }

  enter(name: string, value: string | object) {
    this.#typed.set(name, typeof value === "string" ? { value } : value);
    return this;
  }

  get #payload() {
    const inputs = this.view.blocks.flatMap((block) =>
      "element" in block ? [{ id: block.block_id, ...block.element }] : [],
    );
    const values = inputs.map((input) => {
      const {
        id,
        action_id = "",
        initial_value,
        initial_option,
        initial_options,
      } = input as Record<string, string>;
      const shown = {
        value: initial_value,
        selected_option: initial_option,
        selected_options: initial_options,
      };
      return [id, { [action_id]: this.#typed.get(action_id) ?? shown }];
    });
    return { ...this.view, state: { values: Object.fromEntries(values) } };
  }

  async click(value: string) {
    const view = await modalAfterClick(
      { view: this.#payload, actions: [{ selected_option: { value } }] },
      async () => this.driven.source,
    );
    if (!view) throw new Error("The click was not taken.");
    expectValid(view);
    this.view = view;
    this.#typed.clear();
  }

  submit() {
    return readSubmission(this.#payload, async () => this.driven.source);
  }

  /** The steps that the core took. */
  async save() {
    const submission = await this.submit();
    const event = submission?.kind === "event" ? submission.event : null;
    if (event?.type !== "holdSettled" || event.choice.name !== "edit")
      throw new Error(JSON.stringify(submission));
    if (!this.driven.apply({ ...event, by: requester })) throw new Error("The core refused the steps.");
    return event.choice.steps;
  }
}

function editor(steps: StepSpec[]) {
  const driven = new DrivenTask().propose(plan(steps));
  return Filling.open(driven, driven.hold("plan").id, "Edit");
}

const chain = () => [
  step("a"),
  step("b", { needs: ["a"], inputs: ["a.md"] }),
  step("c", {
    needs: ["b"],
    inputs: ["a.md", "b.md"],
    risky: true,
    checks: [
      { kind: "format", path: "b.md", format: "markdown" },
      { kind: "command", command: "true" },
    ],
  }),
];

test("Reject asks for one reason, and refuses a blank one", async () => {
  const driven = new DrivenTask().propose(plan([step("a")]));
  const modal = await Filling.open(driven, driven.hold("plan").id, "Reject");
  expect(modal.view.blocks).toHaveLength(1);
  expect(await modal.enter("reason", "  ").submit()).toMatchObject({
    kind: "errors",
    errors: { reason: expect.any(String) },
  });
  expect(await modal.enter("reason", "Shorter").submit()).toMatchObject({
    event: { choice: { name: "reject", reason: "Shorter" } },
  });
});

test("Send back goes to this stage unless another is chosen", async () => {
  const route = (["design", "build"] as const).map((stage) => ({ stage, goal: "Goal", steps: 1 }));
  const driven = new DrivenTask().propose(plan([step("a", { risky: true })]), brief({ route }));
  const reachRedGate = () => {
    driven.choose("plan", { name: "approve" });
    driven.choose("risky", { name: "skip" });
  };
  reachRedGate();
  driven.choose("redGate", { name: "overrule", reason: "Fine" });
  driven.answer("plan", plan([step("b", { risky: true })]));
  reachRedGate();
  driven.answer("test", checked(report()));
  const modal = (await Filling.open(driven, driven.hold("redGate").id, "Send back")).enter("reason", "Again");
  expect(await modal.submit()).toMatchObject({
    event: { choice: { name: "sendBack", stage: 1, reason: "Again" } },
  });
  modal.enter("stage", { selected_option: { value: "0" } });
  expect(await modal.submit()).toMatchObject({ event: { choice: { stage: 0 } } });
});

test("Hand over names a person", async () => {
  const modal = await Filling.open(new DrivenTask(), "status", "Hand over");
  expect(await modal.enter("to", { selected_user: teammate.id }).submit()).toMatchObject({
    kind: "handOver",
    to: teammate.id,
  });
});

test.each([
  [40, "repository", { selected_option: { value: "33" } }],
  [150, "name", "repo-33"],
])("one of %i repositories is chosen in a modal", async (count, name, value) => {
  const granted = { channels: ["*"], opensPullRequests: false, sandbox: null };
  const repositories = Object.fromEntries(Array.from({ length: count }, (_, i) => [`repo-${i}`, granted]));
  const driven = new DrivenTask("Fix it", { ...policy, repositories }).read();
  driven.answer("intake", { decision: { kind: "brief", brief: brief({ result: "code" }) } });
  const modal = await Filling.open(driven, driven.hold("repository").id, "Choose a repository");
  expect(await modal.enter(name, value).submit()).toMatchObject({
    event: { choice: { repository: "repo-33" } },
  });
});

test("the editor keeps exactly what it does not show", async () => {
  const steps = [
    ...chain(),
    step("d", { action: "long ".repeat(1000), criteria: ["two\nlines"], title: " padded " }),
  ];
  expect(await (await editor(steps)).save()).toEqual(steps);
});

test("removing a step bridges its dependants, and drops only what named its files", async () => {
  const modal = await editor(chain());
  await modal.click("remove:1");
  expect((await modal.save())[1]).toMatchObject({
    id: "c",
    needs: ["a"],
    inputs: ["a.md"],
    risky: true,
    checks: [{ kind: "command" }],
  });
});

test("an added document step gets a file, and what was typed survives a move", async () => {
  const modal = await editor(chain());
  await modal.click("add");
  modal
    .enter("title:3", "常见问题 / FAQ")
    .enter("action:3", "Answer them")
    .enter("criteria:3", "Short\n\nTrue");
  await modal.enter("needs:3", { selected_options: [{ value: "a" }] }).click("up:3");
  expect((await modal.save())[2]).toMatchObject({
    criteria: ["Short", "True"],
    inputs: ["a.md"],
    outputs: [expect.stringMatching(/^常见问题-faq.*\.md$/)],
    deliver: true,
  });
});

test("an added step's file never takes another's name", async () => {
  const modal = await editor(chain());
  await modal.click("add");
  modal.enter("title:3", "A").enter("action:3", "Write it").enter("criteria:3", "Short");
  const outputs = (await modal.save()).flatMap((saved) => saved.outputs);
  expect(outputs).toEqual(["a.md", "b.md", "c.md", expect.stringMatching(/^a-.+\.md$/)]);
});

test("problems are shown at their fields, or above the steps if they have none", async () => {
  const modal = await editor(chain());
  modal.enter("criteria:1", " ").enter("needs:0", { selected_options: [{ value: "c" }] });
  expect(await modal.submit()).toMatchObject({
    errors: {
      "criteria:1": expect.stringContaining("criterion"),
      "needs:0:0": expect.stringContaining("wait for each other"),
    },
  });
  for (const key of [0, 1, 2]) await modal.click(`remove:${key}`);
  const submission = await modal.submit();
  expect(submission?.kind === "update" && wordsOf(submission.view)).toContain("The plan has no steps.");
});

test("30 long steps stay within a modal's limits, and no change is lost when it is full", async () => {
  const long = { title: "题".repeat(200), action: "做".repeat(3000), criteria: ["准".repeat(3000)] };
  const ids = Array.from({ length: 30 }, (_, i) => `${"s".repeat(37)}${i}`);
  const modal = await editor(ids.map((id, i) => step(id, { ...long, needs: ids.slice(0, i) })));
  for (let key = 29; key > 10; key--) await modal.click(`change:${key}`);
  let changed = 0;
  for (let key = 29; !wordsOf(modal.view).includes("Save these changes") && key >= 0; key--) {
    await modal.click(`change:${key}`);
    if (modal.view.blocks.some(({ block_id }) => block_id === `title:${key}`)) changed += 1;
    modal.enter(`title:${key}`, `改${"题".repeat(199)}`);
  }
  expect(changed).toBeGreaterThan(5);
  expect((await modal.save()).filter(({ title }) => title.startsWith("改"))).toHaveLength(changed);
});

test("an editor whose plan was settled meanwhile says so", async () => {
  const modal = await editor(chain());
  modal.driven.choose("plan", { name: "approve" });
  const submission = await modal.submit();
  expect(submission?.kind === "update" && wordsOf(submission.view)).toContain("settled");
});
