import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Block, block, viewContent } from "./blocks.js";
import type { Control } from "./elements.js";
import { nodesOf } from "./reach.js";
import { controlsOf, initialOptionsOf } from "./reading.js";

/** Slack's error code, and the detail that it gives in `response_metadata.messages`. */
export interface Refusal {
  error: string;
  messages: string[];
}

export const refuse = (error: string, ...messages: string[]): Refusal => ({ error, messages });

const MESSAGE_CHARACTERS = 13_200;
const MARKDOWN_CHARACTERS = 12_000;
const TABLE_CHARACTERS = 10_000;
const TEXT_CHARACTERS = 40_000;
const VIEW_BYTES = 250_000;

const messageBlocks = z.array(block).max(50);

export function problemsOf(error: z.ZodError, root = ""): string[] {
  return error.issues.map(
    ({ message, path }) => `${message} [json-pointer:${[root, ...path.map(String)].join("/")}]`,
  );
}

function charactersIn(blocks: Block[]): number {
  return nodesOf(blocks).reduce((sum, { text }) => sum + (typeof text === "string" ? text.length : 0), 0);
}

function repeated(what: string, ids: (string | undefined)[]): string[] {
  return ids
    .filter((id, index) => id !== undefined && ids.indexOf(id) < index)
    .map((id) => `${what} "${id}" already exists`);
}

function optionProblems(control: Control): string[] {
  if (!("options" in control)) return [];
  const strays = initialOptionsOf(control).filter(
    (initial) => !control.options.some((option) => isDeepStrictEqual(option, initial)),
  );
  return [
    ...repeated(
      "option value",
      control.options.map((option) => option.value),
    ),
    ...strays.map((option) => `initial option "${option.value}" must match one of the options exactly`),
  ];
}

function identityProblems(blocks: Block[]): string[] {
  return [
    ...repeated(
      "block_id",
      blocks.map((each) => each.block_id),
    ),
    ...blocks.flatMap((each) =>
      repeated(
        "action_id",
        controlsOf(each).map((control) => control.action_id),
      ),
    ),
    ...blocks.flatMap(controlsOf).flatMap(optionProblems),
  ];
}

/** Why Slack would refuse to post this, or undefined. The whole-message limit counts the blocks' texts. */
export function validateMessage(message: {
  text?: string;
  blocks?: unknown;
  attachments?: unknown[];
}): Refusal | undefined {
  const parsed = messageBlocks.safeParse(message.blocks ?? []);
  if (!parsed.success) return refuse("invalid_blocks", ...problemsOf(parsed.error, "/blocks"));
  const blocks = parsed.data;
  if (!message.text && !blocks.length && !message.attachments?.length) return refuse("no_text");
  if ((message.text?.length ?? 0) > TEXT_CHARACTERS) return refuse("msg_too_long");

  const tables = blocks.filter(({ type }) => type === "table");
  const problems = identityProblems(blocks);
  if (tables.length > 1) problems.push("only one table is allowed");
  if (charactersIn(tables) > TABLE_CHARACTERS) problems.push(`a table holds ${TABLE_CHARACTERS} characters`);
  if (problems.length) return refuse("invalid_blocks", ...problems);

  const markdown = blocks.filter(({ type }) => type === "markdown");
  const tooLong = charactersIn(blocks) > MESSAGE_CHARACTERS || charactersIn(markdown) > MARKDOWN_CHARACTERS;
  return tooLong
    ? refuse("msg_blocks_too_long", `the blocks hold ${charactersIn(blocks)} characters`)
    : undefined;
}

/** Why Slack would refuse this modal or Home view, or undefined. */
export function validateView(view: unknown): Refusal | undefined {
  const parsed = viewContent.safeParse(view);
  if (!parsed.success) return refuse("invalid_arguments", ...problemsOf(parsed.error, "/view"));
  if (Buffer.byteLength(JSON.stringify(view)) > VIEW_BYTES) return refuse("view_too_large");

  const { data } = parsed;
  const has = (type: Block["type"]): boolean => data.blocks.some((each) => each.type === type);
  const problems = identityProblems(data.blocks);
  if (has("table") || has("markdown")) problems.push("table and markdown blocks are for messages only");
  if (data.type === "modal" && has("input") && !data.submit)
    problems.push("a modal with inputs needs submit");
  return problems.length ? refuse("invalid_arguments", ...problems) : undefined;
}

/** Slack names the blocks and controls that the app left unnamed. */
export function withIds(blocks: Block[]): Block[] {
  return structuredClone(blocks).map((each, index) => {
    for (const [position, control] of controlsOf(each).entries()) control.action_id ??= `a+${position}`;
    return { ...each, block_id: each.block_id ?? `b+${index}` };
  });
}
