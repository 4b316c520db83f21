import type { Catalog } from "../../text/en/index.js";
import type { Card } from "../cards/card.js";

/** Stands in for a card that Slack will never take. It has no buttons: nobody may approve what they cannot see. */
export function refusalNotice({ key, kind, urgency }: Card, error: string, t: Catalog): Card {
  const cardRefused = urgency === "hold" ? t.sender.holdRefused : t.sender.cardRefused;
  const text = (kind === "upload" ? t.sender.uploadRefused : cardRefused)({ error });
  return {
    key: `${key}/refused`,
    standsInFor: key,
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
