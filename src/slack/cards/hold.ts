import { quickContent } from "./answer.js";
import type { KnownBlock } from "@slack/types";
import type { Closure, Hold } from "../../core/hold.js";
import type { Catalog } from "../../text/en/index.js";
import type { CardSource, File, Message } from "./card.js";
import { closureText } from "./closure.js";
import { callContent } from "./connections.js";
import { holdButtons } from "./controls.js";
import { gateContent } from "./gate.js";
import { feedbackContent, forkContent } from "./github.js";
import type { HoldContent } from "./hold-content.js";
import {
  budgetContent,
  diagnosisContent,
  faultContent,
  limitContent,
  noPlanContent,
  repositoryContent,
  riskyContent,
} from "./interruptions.js";
import { cutNote, fit, type Fitted, note, wholeText } from "./layout.js";
import { bold, line, mention, notification, quote, richText } from "./lines.js";
import { phrase } from "./markdown.js";
import { planContent } from "./plan.js";
import { questionsContent } from "./questions.js";
import { actionContent, resultContent } from "./result.js";
import { plain } from "./text.js";

/** A hold, and how it ended if it has. */
export interface Held {
  hold: Hold;
  closure: Closure | null;
}

const reasonRoom = 1500;
const maxDeciders = 10;

async function contentOf({ id, subject, choices }: Hold, card: CardSource): Promise<HoldContent> {
  const source = { ...card, holdId: id, choices };
  switch (subject.kind) {
    case "questions":
      return questionsContent(subject, source);
    case "repository":
      return repositoryContent(subject, source);
    case "fork":
      return forkContent(subject, source);
    case "feedback":
      return feedbackContent(subject, source);
    case "plan":
      return planContent(subject, source);
    case "noPlan":
      return noPlanContent(subject, source);
    case "risky":
      return riskyContent(subject, source);
    case "call":
      return callContent(subject, source);
    case "fault":
      return faultContent(subject, source);
    case "budget":
      return budgetContent(subject, source);
    case "limit":
      return limitContent(subject, source);
    case "diagnosis":
      return diagnosisContent(subject, source);
    case "greenGate":
    case "redGate":
      return gateContent(subject, source);
    case "result":
      return resultContent(subject, source);
    case "action":
      return actionContent(subject, source);
    case "quick":
      return quickContent(subject, source);
  }
}

const wholeName = ({ id, subject }: Hold): string => `${subject.kind.replace(/\w+Gate/, "review")}-${id}.md`;
const reasonName = ({ id }: Hold): string => `reason-${id}.md`;
const reasonOf = (closure: Closure | null): string => (closure?.how === "settled" ? closure.detail : "");
const fitReason = (closure: Closure | null): Fitted => fit([[quote(phrase(reasonOf(closure)))]], reasonRoom);

function noted({ blocks, cut }: Fitted, file: string, t: Catalog): KnownBlock[] {
  return cut ? [...blocks, cutNote(file, t)] : blocks;
}

function openMessage(hold: Hold, content: HoldContent, { task, t }: CardSource): Message {
  const { title, ask, smallPrint } = content;
  const deciders = (content.deciders ?? [task.requester]).slice(0, maxDeciders);
  const request = ask === null ? null : t.hold.ask({ deciders: deciders.map(mention), ask });
  // Only a card that waits has a large heading, so that it stands out in its thread.
  const heading: KnownBlock[] =
    request === null
      ? richText([line(bold(title))])
      : [{ type: "header", text: plain(title, 150) }, ...richText([line(request)])];
  return {
    text: request === null ? title : t.hold.notification({ title, ask: notification(request) }),
    blocks: [
      ...heading,
      ...noted(fit(content.parts), wholeName(hold), t),
      ...holdButtons(task.id, hold, t),
      ...(smallPrint ? [note(smallPrint)] : []),
    ],
  };
}

function closedMessage(hold: Hold, closure: Closure, { title, parts }: HoldContent, t: Catalog): Message {
  // Nobody clicked on questions that were answered or a gate that was passed, so no decision is shown.
  const decided = closure.how === "done" ? [] : [line(closureText(closure, t, hold))];
  // The body is fitted as it was when open, so that it is cut exactly when its file was attached.
  const body = noted(fit(parts), wholeName(hold), t).filter(({ type }) => type !== "actions");
  if (body.at(-1)?.type === "divider") body.pop();
  return {
    text: closure.how === "outdated" ? t.hold.outdatedTitle({ title }) : t.hold.settledTitle({ title }),
    blocks: [
      ...richText([line(bold(title)), ...decided]),
      ...noted(fitReason(closure), reasonName(hold), t),
      ...body,
    ],
  };
}

export async function holdMessage({ hold, closure }: Held, source: CardSource): Promise<Message> {
  const content = await contentOf(hold, source);
  return closure ? closedMessage(hold, closure, content, source.t) : openMessage(hold, content, source);
}

/** The card's whole text, if the card could not hold it. */
export async function holdOverflow(hold: Hold, source: CardSource): Promise<File[]> {
  const { title, parts, source: original } = await contentOf(hold, source);
  if (!fit(parts).cut) return [];
  return [
    { name: wholeName(hold), bytes: Buffer.from(original ?? wholeText([[line(`# ${title}`)], ...parts])) },
  ];
}

/** The whole reason that was given for a decision, if the card could not hold it. */
export function reasonOverflow({ hold, closure }: Held): File[] {
  return fitReason(closure).cut ? [{ name: reasonName(hold), bytes: Buffer.from(reasonOf(closure)) }] : [];
}
