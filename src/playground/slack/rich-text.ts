import { z } from "zod";

const style = z
  .strictObject({
    bold: z.boolean(),
    italic: z.boolean(),
    strike: z.boolean(),
    underline: z.boolean(),
    code: z.boolean(),
  })
  .partial()
  .optional();
const filled = z.string().min(1);

const inline = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: filled, style }),
  z.strictObject({
    type: z.literal("link"),
    url: filled.max(3000),
    text: filled.optional(),
    unsafe: z.boolean().optional(),
    style,
  }),
  z.strictObject({ type: z.literal("emoji"), name: filled, unicode: filled.optional(), style }),
  z.strictObject({ type: z.literal("user"), user_id: filled, style }),
  z.strictObject({ type: z.literal("usergroup"), usergroup_id: filled, style }),
  z.strictObject({ type: z.literal("channel"), channel_id: filled, style }),
  z.strictObject({ type: z.literal("broadcast"), range: z.enum(["here", "channel", "everyone"]), style }),
  z.strictObject({
    type: z.literal("date"),
    timestamp: z.int(),
    format: filled,
    fallback: filled.optional(),
    url: filled.optional(),
    style,
  }),
]);
export type Inline = z.infer<typeof inline>;

const elements = z.array(inline).min(1);
const border = z.literal([0, 1]).optional();
const section = z.strictObject({ type: z.literal("rich_text_section"), elements });

const passage = z.discriminatedUnion("type", [
  section,
  z.strictObject({ type: z.literal("rich_text_quote"), elements, border }),
  z.strictObject({
    type: z.literal("rich_text_preformatted"),
    elements: elements.refine(
      (all) => all.every(({ type }) => type === "text" || type === "link"),
      "only text and links may be preformatted",
    ),
    language: filled.optional(),
    border,
  }),
  z.strictObject({
    type: z.literal("rich_text_list"),
    style: z.enum(["bullet", "ordered"]),
    elements: z.array(section).min(1),
    indent: z.int().min(0).max(8).optional(),
    offset: z.int().min(0).optional(),
    border,
  }),
]);
export type Passage = z.infer<typeof passage>;

export const richText = z.strictObject({
  type: z.literal("rich_text"),
  block_id: filled.max(255).optional(),
  elements: z.array(passage).min(1),
});
