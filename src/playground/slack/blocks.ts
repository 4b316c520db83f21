import { z } from "zod";
import { accessory, actionElement, anyText, id, image, inputElement, plainText } from "./elements.js";
import { richText } from "./rich-text.js";

const cell = z.discriminatedUnion("type", [
  richText,
  z.strictObject({ type: z.literal("raw_number"), value: z.number(), text: z.string().min(1).optional() }),
  z.strictObject({ type: z.literal("raw_text"), text: z.string().min(1) }),
]);
export type Cell = z.infer<typeof cell>;
const column = z.strictObject({
  align: z.enum(["left", "center", "right"]).optional(),
  is_wrapped: z.boolean().optional(),
});

export const block = z.discriminatedUnion("type", [
  richText,
  image.extend({ block_id: id, title: plainText(2000).optional() }),
  z.strictObject({ type: z.literal("divider"), block_id: id }),
  z.strictObject({ type: z.literal("header"), block_id: id, text: plainText(150) }),
  z.strictObject({ type: z.literal("markdown"), block_id: id, text: z.string().min(1) }),
  z.strictObject({
    type: z.literal("actions"),
    block_id: id,
    elements: z.array(actionElement).min(1).max(25),
  }),
  z.strictObject({
    type: z.literal("context"),
    block_id: id,
    elements: z
      .array(z.discriminatedUnion("type", [...anyText(3000).options, image]))
      .min(1)
      .max(10),
  }),
  z
    .strictObject({
      type: z.literal("section"),
      block_id: id,
      text: anyText(3000).optional(),
      fields: z.array(anyText(2000)).min(1).max(10).optional(),
      accessory: accessory.optional(),
      expand: z.boolean().optional(),
    })
    .refine(({ text, fields }) => text ?? fields, "a section needs text or fields"),
  z.strictObject({
    type: z.literal("input"),
    block_id: id,
    label: plainText(2000),
    element: inputElement,
    hint: plainText(2000).optional(),
    optional: z.boolean().optional(),
    dispatch_action: z.boolean().optional(),
  }),
  z.strictObject({
    type: z.literal("table"),
    block_id: id,
    rows: z.array(z.array(cell).min(1).max(20)).min(1).max(100),
    column_settings: z.array(column.nullable()).max(20).optional(),
  }),
]);
export type Block = z.infer<typeof block>;

const anyView = {
  blocks: z.array(block).max(100),
  callback_id: z.string().max(255).optional(),
  external_id: z.string().max(255).optional(),
  private_metadata: z.string().max(3000).optional(),
};

export const viewContent = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("home"), ...anyView }),
  z.strictObject({
    type: z.literal("modal"),
    ...anyView,
    title: plainText(24),
    submit: plainText(24).optional(),
    close: plainText(24).optional(),
    clear_on_close: z.boolean().optional(),
    notify_on_close: z.boolean().optional(),
  }),
]);
export type ViewContent = z.infer<typeof viewContent>;
