import type { SubjectOf } from "../../core/hold.js";
import { usable } from "../../core/plan/uses.js";
import type { Post } from "../../core/post.js";
import { readText } from "../../store/read-blobs.js";
import { say } from "../../text/sentence.js";
import type { CardSource } from "./card.js";
import type { HoldContent } from "./hold-content.js";
import type { Part } from "./layout.js";
import { beginning, bold, bullet, codeBlock, italic, type Line, line } from "./lines.js";
import { item, phrase } from "./markdown.js";

const shownOutputLength = 1000;

export async function callContent(
  { call, title, earlier }: SubjectOf<"call">,
  { blobs, t }: CardSource,
): Promise<HoldContent> {
  return {
    title: t.connections.title,
    ask: t.connections.ask,
    parts: [
      earlier === null ? [] : [line(bold(t.connections.earlier({ outcome: earlier })))],
      [line(t.connections.asks({ ...call, step: phrase(title) }))],
      [codeBlock(await readText(blobs, call.arguments))],
    ],
    smallPrint: t.connections.note,
  };
}

export async function calledParts(
  { call, outcome, output, cause }: Extract<Post, { kind: "called" }>,
  { blobs, t }: CardSource,
): Promise<Part[]> {
  const answered = (await readText(blobs, output)).trim();
  const shown = beginning(answered, shownOutputLength);
  return [
    [line(bold(t.connections.ended({ name: `${call.tool} (${call.connection})`, outcome })))],
    cause === null ? [] : [line(say(cause, t))],
    answered === "" ? [] : [codeBlock(shown === answered ? shown : `${shown} […]`)],
  ];
}

/** What a brief wants and cannot get, with the setting that would turn it on. */
export function outOfReachLines(wanted: string[], { task, policy, t }: CardSource): Line[] {
  const on = usable(task, policy);
  const offLine = (text: string): Line | null => {
    const names = ["web", ...Object.keys(policy.connections)];
    const name = names.find((one) => one.toLowerCase() === text.trim().toLowerCase());
    if (name === undefined || on.includes(name)) return null;
    return bullet(name === "web" ? t.connections.webOff : t.connections.off({ name }));
  };
  const hasOthers = wanted.some((text) => offLine(text) === null);
  return [
    ...wanted.flatMap((text) => offLine(text) ?? item(text)),
    ...(hasOthers ? [line(italic(t.connections.howToReach))] : []),
  ];
}
