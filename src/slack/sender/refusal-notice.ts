import type { Card } from "../cards/card.js";

/** Stands in for a card that Slack will never take. It has no buttons: nobody may approve what they cannot see. */
export function refusalNotice({ key, kind, urgency }: Card, error: string): Card {
  const text =
    kind === "upload"
      ? `Tiller could not upload files to this thread (${error}). Whoever runs Tiller can get them with “tiller export”, and check the app's permissions with “tiller doctor”.`
      : `Tiller could not show a card in this thread (${error}). ${urgency === "hold" ? "It asks for a decision: mention Tiller to ask about it or to change course, and tell" : "Tell"} whoever runs Tiller.`;
  return {
    key: `${key}/refused`,
    kind: "message",
    urgency: "notice",
    stamp: "told",
    render: async () => ({
      kind: "message",
      text,
      blocks: [{ type: "section", text: { type: "plain_text", text, emoji: false } }],
    }),
  };
}
