import type { Block, Cell } from "./blocks.js";
import type { Control, Option, TextObject } from "./elements.js";
import { passagesOf } from "./mrkdwn.js";
import type { Inline, Passage } from "./rich-text.js";
import type { Entry, SharedFile } from "./shapes.js";

/** A message or a view. */
interface Shown {
  text?: string;
  title?: TextObject;
  blocks?: Block[];
  files?: SharedFile[];
}

export function textOfInline(inline: Inline): string {
  switch (inline.type) {
    case "text":
      return inline.text;
    case "link":
      return inline.text ?? inline.url;
    case "emoji":
      return `:${inline.name}:`;
    case "user":
      return `@${inline.user_id}`;
    case "usergroup":
      return `@${inline.usergroup_id}`;
    case "channel":
      return `#${inline.channel_id}`;
    case "broadcast":
      return `@${inline.range}`;
    case "date":
      return inline.fallback ?? new Date(inline.timestamp * 1000).toISOString();
  }
}

function textOfPassage(passage: Passage): string {
  if (passage.type !== "rich_text_list") return passage.elements.map(textOfInline).join("");
  const { style, offset = 0, indent = 0 } = passage;
  const marker = (index: number): string => (style === "ordered" ? `${offset + index + 1}.` : "•");
  return passage.elements
    .map((item, index) => `${"  ".repeat(indent)}${marker(index)} ${textOfPassage(item)}`)
    .join("\n");
}

function textOfObject({ type, text }: TextObject): string {
  return type === "mrkdwn" ? passagesOf(text).map(textOfPassage).join("\n") : text;
}

export function textOfCell(cell: Cell): string {
  if (cell.type === "raw_number") return cell.text ?? String(cell.value);
  return cell.type === "raw_text" ? cell.text : linesOf(cell).join(" ");
}

function linesOf(block: Block): string[] {
  switch (block.type) {
    case "header":
      return [block.text.text];
    case "markdown":
      return [block.text];
    case "image":
      return [block.alt_text];
    case "input":
      return [block.label.text];
    case "section":
      return [block.text ?? [], block.fields ?? []].flat().map(textOfObject);
    case "context":
      return [
        block.elements.map((item) => (item.type === "image" ? item.alt_text : textOfObject(item))).join(" "),
      ];
    case "rich_text":
      return block.elements.map(textOfPassage);
    case "table":
      return block.rows.map((row) => row.map(textOfCell).join(" | "));
    default:
      return [];
  }
}

/** What a person reads, without markup or buttons. A mention reads as `@` and its id. */
export function textOf({ text = "", title, blocks, files = [] }: Shown): string {
  const body = blocks?.length ? blocks.flatMap(linesOf) : [textOfObject({ type: "mrkdwn", text })];
  return [title?.text, ...body, ...files.map((file) => `[file: ${file.name ?? file.id}]`)]
    .filter(Boolean)
    .join("\n");
}

export function controlsOf(block: Block): Control[] {
  if (block.type === "actions") return block.elements;
  if (block.type === "input") return [block.element];
  return block.type === "section" && block.accessory && block.accessory.type !== "image"
    ? [block.accessory]
    : [];
}

/** A button's label, or the entries of an overflow menu. */
export function labelsOf(control: Control): string[] {
  if (control.type === "button") return [control.text.text];
  return control.type === "overflow" ? control.options.map((option) => option.text.text) : [];
}

export function buttonsOf({ blocks = [] }: Shown): string[] {
  return blocks.flatMap(controlsOf).flatMap(labelsOf);
}

export function initialOptionsOf(control: Control): Option[] {
  if ("initial_options" in control) return control.initial_options ?? [];
  return "initial_option" in control && control.initial_option ? [control.initial_option] : [];
}

/** What a control holds before anyone touches it. */
export function initialEntryOf(control: Control): Entry {
  if ("initial_value" in control) return control.initial_value ?? [];
  if ("initial_user" in control) return control.initial_user ?? [];
  if ("initial_users" in control) return control.initial_users ?? [];
  if ("initial_conversation" in control) return control.initial_conversation ?? [];
  return initialOptionsOf(control).map((option) => option.value);
}
