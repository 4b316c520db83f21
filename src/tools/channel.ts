import { z } from "zod";
import { defineTool, outputLimit, refusal } from "./tool.js";

const isoTime = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(\.\d+)?\s*(Z|[+-]\d\d:\d\d)?)?$/;

/** Null for "". A time with no offset is in UTC, and not in this machine's zone. */
const time = z.string().transform((given, context) => {
  if (given.trim() === "") return null;
  const [, day, clock = "00:00", fraction = "0", offset = "Z"] = isoTime.exec(given.trim()) ?? [];
  const atMs = z.iso.date().safeParse(day).success ? Date.parse(`${day}T${clock}${offset}`) : Number.NaN;
  // Slack counts microseconds, which `Date` would drop.
  if (atMs >= 0) return atMs + Number(fraction) * 1000;
  context.addIssue('Give a time such as 2027-03-01 or 2027-03-01T09:00+01:00, or "".');
  return z.NEVER;
});

/** It takes no channel, so no model can name another: a link that points elsewhere is refused. */
export const channelTool = defineTool({
  name: "channel",
  input: { from: time, to: time, link: z.string() },
  reach: "read",
  async run({ from, to, link }, context) {
    if (from !== null && to !== null && from >= to)
      return refusal("from must be before to. A date alone means the start of that day.");
    const { ok, text, messages } = await context.readChannel({
      fromMs: from,
      toMs: to,
      link: link.trim() || null,
      maxBytes: outputLimit(" ", context),
    });
    const sources = messages.map(
      (message) =>
        ({ kind: "message", name: message.url, title: message.author, text: message.text }) as const,
    );
    return { output: text, failed: !ok, sources };
  },
});
