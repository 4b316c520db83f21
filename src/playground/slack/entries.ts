import type { Block } from "./blocks.js";
import type { Control, Option } from "./elements.js";
import { controlsOf, initialEntryOf } from "./reading.js";
import type { Entry, Json } from "./shapes.js";

/** By an input's block id, action id or label. */
export type Entries = Record<string, Entry>;

type Input = Extract<Block, { type: "input" }>;

const filledOf = (entry: Entry): string[] => [entry].flat().filter(Boolean);

function optionsOf(options: Option[], chosen: string[]): Option[] {
  return chosen.map((choice) => {
    const option =
      options.find(({ value }) => value === choice) ?? options.find(({ text }) => text.text === choice);
    if (!option) throw new Error(`There is no option "${choice}".`);
    return option;
  });
}

/** A control's entry as Slack reports it. */
export function stateOf(control: Control, entry: Entry): Json {
  const { type } = control;
  const all = filledOf(entry);
  const one = all[0] ?? null;
  switch (type) {
    case "button":
      return { type, text: control.text, value: control.value, style: control.style };
    case "plain_text_input":
    case "number_input":
      return { type, value: one };
    case "users_select":
      return { type, selected_user: one };
    case "multi_users_select":
      return { type, selected_users: all };
    case "conversations_select":
      return { type, selected_conversation: one };
    case "overflow":
    case "static_select":
    case "radio_buttons":
      return { type, selected_option: optionsOf(control.options, all)[0] ?? null };
    case "checkboxes":
    case "multi_static_select":
      return { type, selected_options: optionsOf(control.options, all) };
  }
}

function namesOf(block: Block, control: Control): string[] {
  return [block.block_id, control.action_id, block.type === "input" ? block.label.text : undefined].filter(
    (name) => name !== undefined,
  );
}

function entryOf(block: Block, control: Control, entries: Entries): Entry {
  return (
    namesOf(block, control)
      .map((name) => entries[name])
      .find((entry) => entry !== undefined) ?? initialEntryOf(control)
  );
}

/** `state.values` of a view or a message. */
export function valuesOf(blocks: Block[], entries: Entries): Json {
  const values: Record<string, Json> = {};
  const known = new Set<string>();
  for (const block of blocks) {
    for (const control of controlsOf(block)) {
      if (control.type === "button" || control.type === "overflow") continue;
      for (const name of namesOf(block, control)) known.add(name);
      (values[block.block_id ?? ""] ??= {})[control.action_id ?? ""] = stateOf(
        control,
        entryOf(block, control, entries),
      );
    }
  }
  const stray = Object.keys(entries).find((name) => !known.has(name));
  if (stray !== undefined)
    throw new Error(`There is no field "${stray}". There are: ${[...known].join(", ")}.`);
  return values;
}

function errorOf({ element, optional }: Input, filled: string[]): string | undefined {
  const [text] = filled;
  if (text === undefined) return optional ? undefined : "Please complete this required field.";
  if (element.type === "plain_text_input") {
    const { min_length = 0, max_length = 3000 } = element;
    if (text.length < min_length) return `Enter at least ${min_length} characters.`;
    if (text.length > max_length) return `Enter at most ${max_length} characters.`;
  }
  if (element.type === "number_input") {
    const number = Number(text);
    if (!(element.is_decimal_allowed ? Number.isFinite(number) : Number.isInteger(number)))
      return "Enter a valid number.";
    if (number < Number(element.min_value) || number > Number(element.max_value))
      return "This number is out of range.";
  }
  const most = "max_selected_items" in element ? element.max_selected_items : undefined;
  return most && filled.length > most ? `Choose at most ${most}.` : undefined;
}

/** What Slack's own client refuses to submit, by block id. */
export function errorsOf(blocks: Block[], entries: Entries): Record<string, string> {
  const errors = blocks.flatMap((block) => {
    const error = block.type === "input" && errorOf(block, filledOf(entryOf(block, block.element, entries)));
    return error ? [[block.block_id ?? "", error] as const] : [];
  });
  return Object.fromEntries(errors);
}
