import type { ActionsBlock } from "@slack/types";
import { z } from "zod";
import { stepOf } from "../../core/jobs.js";
import type { Step } from "../../core/step/step.js";
import type { Task } from "../../core/task.js";
import type { CardSource, File, Message } from "./card.js";
import { statusButtons } from "./controls.js";
import { cutNote, fit, type Fitted, note } from "./layout.js";
import { bold, joined, type Line, line, mention, richText } from "./lines.js";
import { markdown } from "./markdown.js";
import { checklist, checklistItem } from "./steps.js";
import { capitalised, spendText, taskState } from "./text.js";

const requestRoom = 2500;
const progressRoom = 9000;
const requestName = "request.md";

/** All that the card shows of the task record, apart from its steps and the request. */
interface StatusView {
  text: string;
  heading: Line[];
  requester: string;
  route: Line;
  smallPrint: string;
  buttons: ActionsBlock[];
}

function routeLine({ route, closed, phase }: Task): Line {
  const legs = route.map(({ name }, i) => {
    if (i < closed.length) return `✓ ${capitalised(name)}`;
    return i === closed.length && phase.name !== "ended" ? bold(capitalised(name)) : capitalised(name);
  });
  return line(legs.length === 1 ? "Stage: " : "", joined(legs, "  →  "));
}

/** Why a step is not being worked on, whatever its own state says. */
function haltOf({ phase, paused, holds }: Task, { id }: Step): string | null {
  if (phase.name === "ended") return "stopped";
  if (paused) return "paused";
  const failed = holds.some(({ subject }) => subject.kind === "fault" && stepOf(subject.job) === id);
  return failed ? "waiting for a retry" : null;
}

function statusView(task: Task): StatusView {
  const { spent, budget, paused } = task;
  const state = taskState(task);
  const spending = spent.microUsd + spent.unpricedTokens > 0;
  const pausedBy = paused?.why === "asked" ? [" by ", mention(paused.by)] : [];
  const spend = spending ? `Spent ${spendText(spent)} of ${spendText(budget, spent)}` : "Nothing spent yet";
  return {
    text: `Task status: ${state}`,
    heading: [line(bold(task.title)), line(state, ...pausedBy)],
    requester: task.requester,
    route: routeLine(task),
    smallPrint: `${spend} · Task ${task.id}`,
    buttons: statusButtons(task),
  };
}

/** Changes whenever the card would. Every commit asks for it twice, so the steps are not laid out. */
export function statusContent(task: Task): unknown {
  return [statusView(task), (task.stage?.steps ?? []).map((step) => checklistItem(step, haltOf(task, step)))];
}

async function readRequest({ task, blobs }: CardSource): Promise<{ text: string; fitted: Fitted }> {
  const [ref] = task.requests;
  const text = ref === undefined ? "" : await blobs.read(ref, z.string());
  const lines = markdown(text).map((one): Line => (one.kind === "text" ? { ...one, kind: "quote" } : one));
  return { text, fitted: fit([lines], requestRoom) };
}

export async function statusMessage(source: CardSource): Promise<Message> {
  const { task } = source;
  const { text, heading, requester, route, smallPrint, buttons } = statusView(task);
  const progress = checklist(task.stage?.steps ?? [], (step) => haltOf(task, step));
  const request = (await readRequest(source)).fitted;
  const steps = fit([progress], progressRoom);
  return {
    text,
    blocks: [
      ...richText([...heading, line("For ", mention(requester))]),
      ...request.blocks,
      ...(request.cut ? [cutNote(requestName)] : []),
      ...richText([route]),
      ...steps.blocks,
      ...(steps.cut
        ? [note("There are more steps than fit here. The plan in this thread has them all.")]
        : []),
      note(smallPrint),
      ...buttons,
    ],
  };
}

/** After a slash command the card is the only place where the request can be read. */
export async function requestOverflow(source: CardSource): Promise<File[]> {
  const { text, fitted } = await readRequest(source);
  return fitted.cut ? [{ name: requestName, bytes: Buffer.from(text) }] : [];
}
