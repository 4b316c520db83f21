import type { JSX } from "preact";
import type { Confirm, Control } from "../slack/elements.js";
import type { Entry } from "../slack/shapes.js";
import { type Client, titleOf, useClient } from "./client.js";
import { follow, labelOf, Text } from "./text.js";
import { Dialog, Menu } from "./widgets.js";

interface Props {
  control: Control;
  label?: string;
  entry: string[];
  invalid?: boolean;
  onEntry: (entry: Entry) => void;
}

interface Choice {
  value: string;
  label: string;
  description?: string;
}

function choicesOf({ people, channels }: Client, control: Control): Choice[] {
  if ("options" in control)
    return control.options.map(({ value, text, description }) => ({
      value,
      label: labelOf(text),
      description: description?.text,
    }));
  if (control.type === "conversations_select")
    return channels.map((channel) => ({ value: channel.id, label: titleOf(channel) }));
  return people.filter(({ kind }) => kind !== "bot").map(({ id, name }) => ({ value: id, label: name }));
}

/** A multiple select shows what is chosen as chips, and offers the rest. */
function Select({ control, label, entry, invalid, onEntry }: Props): JSX.Element {
  const choices = choicesOf(useClient(), control);
  const chips = control.type.startsWith("multi_")
    ? choices.filter(({ value }) => entry.includes(value))
    : undefined;
  const placeholder = ("placeholder" in control && control.placeholder?.text) || "Select an option";
  return (
    <div class="select">
      {chips?.map((chip) => (
        <button
          key={chip.value}
          type="button"
          class="chip"
          aria-label={`Remove ${chip.label}`}
          onClick={() => onEntry(entry.filter((value) => value !== chip.value))}
        >
          {chip.label} ×
        </button>
      ))}
      <select
        aria-label={label ?? placeholder}
        aria-invalid={invalid}
        value={chips ? "" : (entry[0] ?? "")}
        onChange={({ currentTarget: { value } }) => onEntry(chips ? [...entry, value] : value)}
      >
        <option value="">{placeholder}</option>
        {choices
          .filter((choice) => !chips?.includes(choice))
          .map((choice) => (
            <option key={choice.value} value={choice.value}>
              {choice.label}
            </option>
          ))}
      </select>
    </div>
  );
}

function Ticks({ control, label, entry, onEntry }: Props): JSX.Element {
  const single = control.type === "radio_buttons";
  const toggled = (value: string): Entry =>
    entry.includes(value) ? entry.filter((each) => each !== value) : [...entry, value];
  return (
    <div class="ticks" role="group" aria-label={label}>
      {choicesOf(useClient(), control).map(({ value, label: text, description }) => (
        <label key={value}>
          <input
            {...(single ? { type: "radio" } : { type: "checkbox" })}
            checked={entry.includes(value)}
            onChange={() => onEntry(single ? value : toggled(value))}
          />
          <span>
            {text}
            {description && <small>{description}</small>}
          </span>
        </label>
      ))}
    </div>
  );
}

export function ControlView(props: Props): JSX.Element {
  const client = useClient();
  const { control, label, entry, invalid, onEntry } = props;
  function press(value: Entry, url: string | undefined): void {
    if (url) follow(client, url);
    onEntry(value);
  }
  switch (control.type) {
    case "button":
      return (
        <button
          type="button"
          class="button"
          data-style={control.style}
          aria-description={control.accessibility_label}
          onClick={() => press([], control.url)}
        >
          {labelOf(control.text)}
        </button>
      );
    case "overflow":
      return (
        <Menu
          label="More options"
          items={control.options.map(({ text, value, url }) => ({
            label: labelOf(text),
            run: () => press(value, url),
          }))}
        />
      );
    case "number_input":
    case "plain_text_input": {
      const shared = {
        "aria-label": label,
        "aria-invalid": invalid,
        placeholder: control.placeholder?.text,
        value: entry[0] ?? "",
      };
      return "multiline" in control && control.multiline ? (
        <textarea {...shared} rows={4} onInput={(event) => onEntry(event.currentTarget.value)} />
      ) : (
        <input {...shared} onInput={(event) => onEntry(event.currentTarget.value)} />
      );
    }
    case "checkboxes":
    case "radio_buttons":
      return <Ticks {...props} />;
    default:
      return <Select {...props} />;
  }
}

export function Confirmation({
  confirm,
  onAnswer,
}: {
  confirm: Confirm;
  onAnswer: (agreed: boolean) => void;
}): JSX.Element {
  const footer = (
    <>
      <button type="button" class="button" onClick={() => onAnswer(false)}>
        {confirm.deny?.text ?? "Cancel"}
      </button>
      <button
        type="button"
        class="button"
        data-style={confirm.style ?? "primary"}
        onClick={() => onAnswer(true)}
      >
        {confirm.confirm?.text ?? "Okay"}
      </button>
    </>
  );
  return (
    <Dialog title={labelOf(confirm.title)} onClose={() => onAnswer(false)} footer={footer}>
      <Text object={confirm.text} />
    </Dialog>
  );
}
