import type { View } from "@slack/types";
import { z } from "zod";
import { bold, line, richText } from "../../slack/cards/lines.js";
import { plain } from "../../slack/cards/text.js";
import type { Catalog } from "../../text/en/index.js";
import { AuthorInChannel, type InputOf } from "./input.js";
import type { Submission } from "./payloads.js";
import { waysToStart } from "./wording.js";

const requestFormId = "request";

/** A submission names no channel, so the form carries the command's. */
export function requestForm(author: InputOf<"form">["author"], t: Catalog): View {
  return {
    type: "modal",
    callback_id: requestFormId,
    private_metadata: JSON.stringify({ ...author, language: t.language.tag }),
    title: plain(t.help.start),
    submit: plain(t.help.formSubmit),
    close: plain(t.help.formClose),
    blocks: [
      {
        type: "input",
        block_id: "request",
        label: plain(t.help.formLabel),
        hint: plain(t.help.formHint, 150),
        element: { type: "plain_text_input", action_id: "request", multiline: true, focus_on_load: true },
      },
      ...richText([line(bold(t.help.otherWays)), ...waysToStart(t)]),
    ],
  };
}

const Filled = z.object({
  values: z.object({ request: z.object({ request: z.object({ value: z.string() }) }) }),
});

/** Null for any other modal. */
export function readRequestForm(view: Submission["view"]): InputOf<"form"> | null {
  if (view.callback_id !== requestFormId) return null;
  const text = Filled.safeParse(view.state).data?.values.request.request.value ?? "";
  return {
    kind: "form",
    author: AuthorInChannel.parse(JSON.parse(view.private_metadata)),
    text: text.trim(),
  };
}
