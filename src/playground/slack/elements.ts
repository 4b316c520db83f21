import { z } from "zod";

export const id = z.string().min(1).max(255).optional();
const flag = z.boolean().optional();

// oxlint-disable-next-line typescript/explicit-function-return-type -- the schema is the type
export const plainText = (max: number) =>
  z.strictObject({ type: z.literal("plain_text"), text: z.string().min(1).max(max), emoji: flag });

// oxlint-disable-next-line typescript/explicit-function-return-type -- the schema is the type
export const anyText = (max: number) =>
  z.discriminatedUnion("type", [
    plainText(max),
    z.strictObject({ type: z.literal("mrkdwn"), text: z.string().min(1).max(max), verbatim: flag }),
  ]);
export type TextObject = z.infer<ReturnType<typeof anyText>>;

const style = z.enum(["primary", "danger"]).optional();
const url = z.url().max(3000);
const confirm = z.strictObject({
  title: plainText(100),
  text: anyText(300),
  confirm: plainText(30).optional(),
  deny: plainText(30).optional(),
  style,
});
export type Confirm = z.infer<typeof confirm>;

const option = z.strictObject({
  text: plainText(75),
  value: z.string().min(1).max(75),
  description: plainText(75).optional(),
});
const markedOption = option.extend({ text: anyText(75), description: anyText(75).optional() });
export type Option = z.infer<typeof markedOption>;

const control = { action_id: id, confirm: confirm.optional() };
const field = { ...control, focus_on_load: flag };
const menu = { ...field, placeholder: plainText(150).optional() };
const typed = {
  action_id: id,
  focus_on_load: flag,
  placeholder: plainText(150).optional(),
  initial_value: z.string().max(3000).optional(),
};
const menuOptions = z.array(option).min(1).max(100);
const listOptions = z.array(markedOption).min(1).max(10);
const most = z.int().min(1).optional();

export const image = z.strictObject({
  type: z.literal("image"),
  image_url: url,
  alt_text: z.string().min(1).max(2000),
});

const presses = [
  z.strictObject({
    type: z.literal("button"),
    ...control,
    text: plainText(75),
    value: z.string().min(1).max(2000).optional(),
    url: url.optional(),
    style,
    accessibility_label: z.string().min(1).max(75).optional(),
  }),
  z.strictObject({
    type: z.literal("overflow"),
    ...control,
    options: z
      .array(option.extend({ url: url.optional() }))
      .min(1)
      .max(5),
  }),
] as const;

const singleChoices = [
  z.strictObject({
    type: z.literal("static_select"),
    ...menu,
    options: menuOptions,
    initial_option: option.optional(),
  }),
  z.strictObject({ type: z.literal("users_select"), ...menu, initial_user: id }),
  z.strictObject({
    type: z.literal("conversations_select"),
    ...menu,
    initial_conversation: id,
    default_to_current_conversation: flag,
  }),
  z.strictObject({
    type: z.literal("radio_buttons"),
    ...field,
    options: listOptions,
    initial_option: markedOption.optional(),
  }),
  z.strictObject({
    type: z.literal("checkboxes"),
    ...field,
    options: listOptions,
    initial_options: listOptions.optional(),
  }),
] as const;

const multipleChoices = [
  z.strictObject({
    type: z.literal("multi_static_select"),
    ...menu,
    options: menuOptions,
    initial_options: menuOptions.optional(),
    max_selected_items: most,
  }),
  z.strictObject({
    type: z.literal("multi_users_select"),
    ...menu,
    initial_users: z.array(z.string()).optional(),
    max_selected_items: most,
  }),
] as const;

const textInputs = [
  z.strictObject({
    type: z.literal("plain_text_input"),
    ...typed,
    multiline: flag,
    min_length: z.int().min(0).max(3000).optional(),
    max_length: z.int().min(1).max(3000).optional(),
  }),
  z.strictObject({
    type: z.literal("number_input"),
    ...typed,
    is_decimal_allowed: z.boolean(),
    min_value: z.string().optional(),
    max_value: z.string().optional(),
  }),
] as const;

export const actionElement = z.discriminatedUnion("type", [...presses, ...singleChoices]);
export const accessory = z.discriminatedUnion("type", [
  ...presses,
  ...singleChoices,
  ...multipleChoices,
  image,
]);
export const inputElement = z.discriminatedUnion("type", [
  ...singleChoices,
  ...multipleChoices,
  ...textInputs,
]);

/** Anything that a person can press, choose from or type in. */
export type Control = z.infer<typeof actionElement> | z.infer<typeof inputElement>;
