import type { KnownBlock } from "@slack/types";
import type { Closure, Hold } from "../../core/hold.js";
import type { CardSource, File, Message } from "./card.js";
import { closureText } from "./closure.js";
import { holdButtons } from "./controls.js";
import type { HoldContent } from "./hold-content.js";
import { gateFace } from "./gate.js";
import {
  budgetFace,
  diagnosisFace,
  faultFace,
  limitFace,
  repositoryFace,
  riskyFace,
} from "./interruptions.js";
import { cutNote, type Fitted, fit, note, wholeText } from "./layout.js";
import { bold, joined, line, mention, quote, richText } from "./lines.js";
import { phrase } from "./markdown.js";
import { planFace } from "./plan.js";
import { questionsFace } from "./questions.js";
import { actionFace, quickFace, resultFace } from "./result.js";
import { plain } from "./text.js";

/** A hold, and how it ended if it has. */
export interface Held {
  hold: Hold;
  closure: Closure | null;
}

const reasonRoom = 1500;
const maxDeciders = 10;

async function faceOf({ id, subject, choices }: Hold, source: CardSource): Promise<HoldContent> {
  const showing = { ...source, holdId: id, choices };
  switch (subject.kind) {
    case "questions":
      return questionsFace(subject, showing);
    case "repository":
      return repositoryFace(subject);
    case "plan":
      return planFace(subject, showing);
    case "risky":
      return riskyFace(subject, showing);
    case "fault":
      return faultFace(subject, showing);
    case "budget":
      return budgetFace(subject);
    case "limit":
      return limitFace(subject);
    case "diagnosis":
      return diagnosisFace(subject, showing);
    case "greenGate":
    case "redGate":
      return gateFace(subject, showing);
    case "result":
      return resultFace(subject, showing);
    case "action":
      return actionFace(subject, showing);
    case "quick":
      return quickFace(subject, showing);
  }
}

const wholeName = ({ id, subject }: Hold): string => `${subject.kind.replace(/\w+Gate/, "review")}-${id}.md`;
const reasonName = ({ id }: Hold): string => `reason-${id}.md`;
const reasonOf = (closure: Closure | null): string => (closure?.how === "settled" ? closure.detail : "");
const fitReason = (closure: Closure | null): Fitted => fit([[quote(phrase(reasonOf(closure)))]], reasonRoom);

function noted({ blocks, cut }: Fitted, file: string): KnownBlock[] {
  return cut ? [...blocks, cutNote(file)] : blocks;
}

function openMessage(hold: Hold, face: HoldContent, { task }: CardSource): Message {
  const { title, ask, smallPrint } = face;
  const deciders = (face.deciders ?? [task.requester]).slice(0, maxDeciders);
  const tokens = deciders.map((id) => (id.startsWith("S") ? `<!subteam^${id}>` : `<@${id}>`));
  // Only a card that waits has a large heading, so that it stands out in its thread.
  const heading: KnownBlock[] =
    ask === null
      ? richText([line(bold(title))])
      : [
          { type: "header", text: plain(title, 150) },
          ...richText([line(joined(deciders.map(mention), " or "), `, ${ask}`)]),
        ];
  return {
    text: ask === null ? title : `${title}. ${tokens.join(" or ")}, ${ask}`,
    blocks: [
      ...heading,
      ...noted(fit(face.parts), wholeName(hold)),
      ...holdButtons(task.id, hold),
      ...(smallPrint ? [note(smallPrint)] : []),
    ],
  };
}

function closedMessage(hold: Hold, closure: Closure, { title, parts }: HoldContent): Message {
  // Questions that were answered and a gate that was passed speak for themselves.
  const decided = closure.how === "done" ? [] : [line(...closureText(closure))];
  // The body is fitted as it was when open, so that it is cut exactly when its file was attached.
  const body = noted(fit(parts), wholeName(hold)).filter(({ type }) => type !== "actions");
  if (body.at(-1)?.type === "divider") body.pop();
  return {
    text: `${title} (${closure.how === "outdated" ? "outdated" : "settled"})`,
    blocks: [
      ...richText([line(bold(title)), ...decided]),
      ...noted(fitReason(closure), reasonName(hold)),
      ...body,
    ],
  };
}

export async function holdMessage({ hold, closure }: Held, source: CardSource): Promise<Message> {
  const face = await faceOf(hold, source);
  return closure ? closedMessage(hold, closure, face) : openMessage(hold, face, source);
}

/** The card's whole text, if the card could not hold it. */
export async function holdOverflow(hold: Hold, source: CardSource): Promise<File[]> {
  const { title, parts, source: original } = await faceOf(hold, source);
  if (!fit(parts).cut) return [];
  return [
    { name: wholeName(hold), bytes: Buffer.from(original ?? wholeText([[line(`# ${title}`)], ...parts])) },
  ];
}

/** The whole reason that was given for a decision, if the card could not hold it. */
export function reasonOverflow({ hold, closure }: Held): File[] {
  return fitReason(closure).cut ? [{ name: reasonName(hold), bytes: Buffer.from(reasonOf(closure)) }] : [];
}
