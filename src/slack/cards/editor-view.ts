import type { InputBlock, KnownBlock, ModalView, SectionBlock } from "@slack/types";
import type { StepSpec } from "../../core/plan/plan.js";
import { type Editing, editedSteps, original, shown, type TextField, textFields } from "./edited-steps.js";
import { field, form, option, type Purpose } from "./form.js";
import { note } from "./layout.js";
import { bold, line, richText } from "./lines.js";
import { plain, shortened } from "./text.js";

/**
 * Slack keeps what a person chose for as long as a block keeps its id. Removing a step changes
 * what others depend on, so that field takes a new id then.
 */
export function needsBlockId({ arrangement }: Editing, key: number): string {
  return `needs:${key}:${arrangement.next - arrangement.order.length}`;
}

function textField(editing: Editing, key: number, name: TextField): KnownBlock {
  const { t } = editing;
  const label = t.editor.fields[name];
  const was = shown(original(editing, key), name);
  if (was.length > textFields[name]) return note(t.editor.tooLong({ field: label }));
  const text = editing.values.get(`${name}:${key}`) ?? was;
  return field(`${name}:${key}`, label, {
    type: "plain_text_input",
    multiline: name !== "title",
    max_length: textFields[name],
    ...(text !== "" && { initial_value: text }),
  });
}

function roleField({ policy, t }: Editing, key: number, step: StepSpec): InputBlock {
  const options = Object.keys(policy.workers).map((name) =>
    option(t.steps.role({ role: name }), name.slice(0, 75)),
  );
  const chosen = options.find(({ value }) => value === step.role.slice(0, 75));
  return field(`role:${key}`, t.editor.role, {
    type: "static_select",
    options,
    ...(chosen && { initial_option: chosen }),
  });
}

function needsField(editing: Editing, key: number, step: StepSpec, steps: StepSpec[]): InputBlock[] {
  // A label has neither the step's position nor its edited title, so that a choice which Slack has kept still matches its option.
  const label = (other: number): string =>
    original(editing, other).title ||
    editing.t.editor.newStep({ number: other + 1 - editing.plan.steps.length });
  const options = [
    ...editing.subject.kept.map(({ id, title }) => option(shortened(title, 40), id)),
    ...editing.arrangement.order.flatMap((other, i) =>
      other === key ? [] : [option(shortened(label(other), 40), steps[i]?.id ?? "")],
    ),
  ];
  if (options.length === 0 || options.length > 100) return [];
  const chosen = options.filter(({ value }) => step.needs.some((id) => id === value));
  const element = {
    type: "multi_static_select",
    options,
    ...(chosen.length > 0 && { initial_options: chosen }),
  } as const;
  return [
    {
      ...field(`needs:${key}`, editing.t.editor.needs, element),
      block_id: needsBlockId(editing, key),
      optional: true,
    },
  ];
}

function stepRow(
  { arrangement, plan, t }: Editing,
  key: number,
  step: StepSpec,
  steps: StepSpec[],
): SectionBlock {
  const place = arrangement.order.indexOf(key);
  const open = arrangement.open.includes(key);
  const after = step.needs.map((id) => steps.findIndex((other) => other.id === id) + 1).filter(Boolean);
  const title = shortened(step.title, 60) || t.editor.newStep({ number: key + 1 - plan.steps.length });
  const facts = open
    ? ""
    : ` · ${t.steps.role(step)}${after.length > 0 ? ` · ${t.steps.after({ steps: after.map(String) })}` : ""}`;
  const options = [
    !open && option(t.editor.change, `change:${key}`),
    place > 0 && option(t.editor.up, `up:${key}`),
    place > 1 && option(t.editor.top, `top:${key}`),
    place < steps.length - 1 && option(t.editor.down, `down:${key}`),
    option(t.editor.remove, `remove:${key}`),
  ].filter((one) => one !== false);
  const lone = {
    type: "button",
    text: plain(t.editor.remove),
    value: `remove:${key}`,
    action_id: "step",
  } as const;
  return {
    type: "section",
    text: plain(`${place + 1}. ${title}${facts}`, 200),
    accessory: options.length > 1 ? { type: "overflow", action_id: "step", options } : lone,
  };
}

function stepBlocks(editing: Editing, key: number, step: StepSpec, steps: StepSpec[]): KnownBlock[] {
  const row = stepRow(editing, key, step, steps);
  if (!editing.arrangement.open.includes(key)) return [row];
  return [
    row,
    textField(editing, key, "title"),
    roleField(editing, key, step),
    textField(editing, key, "action"),
    textField(editing, key, "criteria"),
    ...needsField(editing, key, step, steps),
    { type: "divider" },
  ];
}

export function editorView(purpose: Purpose, editing: Editing, problem: string = ""): ModalView {
  const { arrangement, t } = editing;
  const steps = editedSteps(editing);
  const warning = richText([line(bold(shortened(problem, 1500)))]);
  return form(
    { ...purpose, arrangement },
    t.editor.title,
    t.editor.save,
    [
      ...warning,
      note(t.editor.help),
      ...steps.flatMap((step, i) => stepBlocks(editing, arrangement.order[i] ?? i, step, steps)),
      // A long list is scrolled, so a problem is shown at both ends.
      ...(steps.length > 0 ? warning : []),
      {
        type: "actions",
        elements: [{ type: "button", text: plain(t.editor.add), action_id: "add", value: "add" }],
      },
    ],
    t,
  );
}
