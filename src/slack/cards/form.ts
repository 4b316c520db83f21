import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from "@slack/types";
import { z } from "zod";
import { ChoiceName } from "../../core/hold.js";
import type { Policy } from "../../core/policy.js";
import type { Task } from "../../core/task.js";
import type { Blobs } from "../../store/blobs.js";
import type { Catalog } from "../../text/en/index.js";
import { catalogFor } from "../../text/languages.js";
import type { ClickEvent } from "./controls.js";
import { line, richText } from "./lines.js";
import { plain } from "./text.js";

export interface Loaded {
  task: Task;
  blobs: Blobs;
  policy: Policy;
}

export type Submission =
  | { kind: "event"; taskId: string; event: ClickEvent }
  | { kind: "handOver"; taskId: string; to: string }
  /** By block id, as Slack takes them in the acknowledgement. */
  | { kind: "errors"; errors: Record<string, string> }
  | { kind: "update"; view: ModalView };

/** The step editor's steps, each by its place in the plan. Numbers past the plan's end are added steps. */
export const Arrangement = z.object({ order: z.array(z.int()), open: z.array(z.int()), next: z.int() });
export type Arrangement = z.infer<typeof Arrangement>;

/** What a modal is for. It travels in the modal, so nothing is stored while one is open. */
const Purpose = z.object({
  taskId: z.string(),
  holdId: z.number().nullable(),
  choice: z.enum([...ChoiceName.options, "handOver"]),
  arrangement: Arrangement.optional(),
});
export type Purpose = z.infer<typeof Purpose>;

const callbackId = "card";
/** The most that Slack takes in a text input. */
export const maxInput = 3000;

const Option = z.object({ value: z.string() });
const Input = z.object({
  value: z.string().nullish(),
  selected_user: z.string().nullish(),
  selected_option: Option.nullish(),
  selected_options: z.array(Option).nullish(),
});
const View = z.object({
  callback_id: z.literal(callbackId),
  private_metadata: z.string(),
  state: z.object({ values: z.record(z.string(), z.record(z.string(), Input)) }),
});

/** What was entered, by field. A choice of several has one value a line. */
export type Values = Map<string, string>;

function entered({ value, selected_user, selected_option, selected_options }: z.infer<typeof Input>): string {
  return (
    value ??
    selected_user ??
    selected_option?.value ??
    selected_options?.map(({ value }) => value).join("\n") ??
    ""
  );
}

/** Null for a view that is not one of the cards' modals. */
export function readForm(view: unknown): { purpose: Purpose; values: Values; t: Catalog } | null {
  const parsed = View.safeParse(view).data;
  if (!parsed) return null;
  const inputs = Object.values(parsed.state.values).flatMap((block) => Object.entries(block));
  return {
    purpose: Purpose.parse(JSON.parse(parsed.private_metadata)),
    values: new Map(inputs.map(([name, input]) => [name, entered(input)])),
    t: catalogOfForm(parsed),
  };
}

const InLanguage = z.object({ language: z.string().optional() });

/** A modal names its language, since a submission must be answered too soon to look its author up. */
export function catalogOfForm({ private_metadata }: { private_metadata: string }): Catalog {
  return catalogFor(InLanguage.parse(JSON.parse(private_metadata)).language);
}

export function form(
  purpose: Purpose,
  title: string,
  submit: string,
  blocks: KnownBlock[],
  t: Catalog,
): ModalView {
  return {
    type: "modal",
    callback_id: callbackId,
    private_metadata: JSON.stringify({ ...purpose, language: t.language.tag }),
    title: plain(title, 24),
    submit: plain(submit, 24),
    close: plain(t.modals.close),
    blocks,
  };
}

export function noticeModal(text: string, t: Catalog): ModalView {
  return {
    type: "modal",
    title: plain(t.modals.nothingToDo),
    close: plain(t.modals.close),
    blocks: richText([line(text)]),
  };
}

export function closedModal(t: Catalog): ModalView {
  return noticeModal(t.modals.closed, t);
}

export function field(
  name: string,
  label: string,
  element: InputBlock["element"],
  hint?: string,
): InputBlock {
  return {
    type: "input",
    block_id: name,
    label: plain(label),
    element: { ...element, action_id: name },
    ...(hint && { hint: plain(hint, 300) }),
  };
}

export function option(label: string, value: string | number): PlainTextOption {
  return { text: plain(label), value: String(value) };
}
