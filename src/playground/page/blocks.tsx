import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Block } from "../slack/blocks.js";
import type { Control } from "../slack/elements.js";
import { controlsOf, initialEntryOf, textOfCell } from "../slack/reading.js";
import type { Entry, MessageRef } from "../slack/shapes.js";
import { useClient } from "./client.js";
import { Confirmation, ControlView } from "./controls.js";
import { Markdown } from "./markdown.js";
import { labelOf, Link, RichText, Text } from "./text.js";

/** The controls of one message or view, and what has been put in them. */
export interface Form {
  entries: Record<string, Entry>;
  errors: Record<string, string>;
  setErrors: (errors: Record<string, string>) => void;
  enter: (block: Block, control: Control, entry: Entry) => void;
  /** Kept here and not with its button, which an update of the message replaces. */
  confirmation: JSX.Element | undefined;
}

/** A block of actions may hold several controls, so there the block's id alone would name them all. */
const nameOfField = (block: Block, control: Control): string =>
  (block.type === "actions" ? control.action_id : block.block_id) ?? "";

export function useForm(on: MessageRef | "home" | "modal", blocks: Block[]): Form {
  const { act } = useClient();
  const [entered, setEntered] = useState<Form["entries"]>({});
  const [errors, setErrors] = useState<Form["errors"]>({});
  const [confirmation, setConfirmation] = useState<JSX.Element>();
  // An update may have taken away a field that was filled in.
  const names = blocks.flatMap((block) => controlsOf(block).map((control) => nameOfField(block, control)));
  const entries = Object.fromEntries(Object.entries(entered).filter(([name]) => names.includes(name)));

  function enter(block: Block, control: Control, entry: Entry): void {
    if (!("confirm" in control) || !control.confirm) return apply(block, control, entry);
    const answer = (agreed: boolean): void => {
      setConfirmation(undefined);
      if (agreed) apply(block, control, entry);
    };
    setConfirmation(<Confirmation confirm={control.confirm} onAnswer={answer} />);
  }

  function apply(block: Block, control: Control, entry: Entry): void {
    const pressed = control.type === "button" || control.type === "overflow";
    const next = pressed ? entries : { ...entries, [nameOfField(block, control)]: entry };
    setEntered(next);
    setErrors({ ...errors, [block.block_id ?? ""]: "" });
    if (block.type === "input" && (!block.dispatch_action || control.type.endsWith("_input"))) return;
    void act({
      type: "operate",
      on,
      blockId: block.block_id,
      actionId: control.action_id,
      value: control.type === "button" ? control.value : undefined,
      entry,
      entries: next,
    });
  }
  return { entries, errors, setErrors, enter, confirmation };
}

function Controls({ block, form }: { block: Block; form: Form }): JSX.Element {
  return (
    <>
      {controlsOf(block).map((control) => (
        <ControlView
          key={control.action_id}
          control={control}
          label={block.type === "input" ? block.label.text : undefined}
          entry={[form.entries[nameOfField(block, control)] ?? initialEntryOf(control)].flat()}
          invalid={Boolean(form.errors[block.block_id ?? ""])}
          onEntry={(entry) => form.enter(block, control, entry)}
        />
      ))}
    </>
  );
}

function Table({ rows, column_settings }: Extract<Block, { type: "table" }>): JSX.Element {
  const body = rows.map((row, index) => {
    const Cell = index === 0 ? "th" : "td";
    const cells = row.map((cell, column) => (
      <Cell key={column} style={{ textAlign: column_settings?.[column]?.align }}>
        {cell.type === "rich_text" ? <RichText passages={cell.elements} /> : textOfCell(cell)}
      </Cell>
    ));
    return <tr key={index}>{cells}</tr>;
  });
  return (
    <div class="table">
      <table>
        <tbody>{body}</tbody>
      </table>
    </div>
  );
}

/** Pictures elsewhere on the web are linked to, never fetched. */
function Picture({ image_url, alt_text }: { image_url: string; alt_text: string }): JSX.Element {
  return (
    <div>
      <Link url={image_url}>{alt_text}</Link>
    </div>
  );
}

function BlockView({ block, form }: { block: Block; form: Form }): JSX.Element {
  const controls = <Controls block={block} form={form} />;
  const error = form.errors[block.block_id ?? ""];
  switch (block.type) {
    case "header":
      return <h3 dir="auto">{labelOf(block.text)}</h3>;
    case "divider":
      return <hr />;
    case "rich_text":
      return <RichText passages={block.elements} />;
    case "markdown":
      return <Markdown source={block.text} />;
    case "image":
      return <Picture {...block} />;
    case "table":
      return <Table {...block} />;
    case "actions":
      return <div class="actions">{controls}</div>;
    case "context":
      return (
        <div class="context">
          {block.elements.map((item, index) =>
            item.type === "image" ? <Picture key={index} {...item} /> : <Text key={index} object={item} />,
          )}
        </div>
      );
    case "section":
      return (
        <div class="section">
          <div class="section-text">
            {block.text && <Text object={block.text} />}
            {block.fields && (
              <div class="fields">
                {block.fields.map((field, index) => (
                  <Text key={index} object={field} />
                ))}
              </div>
            )}
          </div>
          {block.accessory?.type === "image" ? <Picture {...block.accessory} /> : controls}
        </div>
      );
    case "input":
      return (
        <div class="input">
          <strong>
            {labelOf(block.label)} {block.optional && <small>(optional)</small>}
          </strong>
          {controls}
          {error && (
            <p class="error" role="alert">
              {error}
            </p>
          )}
          {block.hint && <small>{labelOf(block.hint)}</small>}
        </div>
      );
  }
}

export function Blocks({ blocks, form }: { blocks: Block[]; form: Form }): JSX.Element {
  return (
    <div class="blocks">
      {blocks.map((block, index) => (
        <BlockView key={block.block_id ?? index} block={block} form={form} />
      ))}
    </div>
  );
}
