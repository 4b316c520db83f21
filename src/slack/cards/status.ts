import { fits, nothing } from "../../core/kernel/spend.js";
import type { ActionsBlock } from "@slack/types";
import { z } from "zod";
import { stepOf } from "../../core/jobs.js";
import type { Step } from "../../core/step/step.js";
import { spentInAll, type Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import { type CardSource, catalogOf, type File, type Message } from "./card.js";
import { statusButtons } from "./controls.js";
import { workingOn } from "./github.js";
import { cutNote, fit, type Fitted, note } from "./layout.js";
import { bold, joined, type Line, line, mention, richText } from "./lines.js";
import { markdown } from "./markdown.js";
import { checklist, checklistItem } from "./steps.js";
import { taskState } from "./text.js";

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

function routeLine({ route, closed, phase }: Task, t: Catalog): Line {
  const stages = route.map(({ name: stage }, i) => {
    const name = t.status.stage({ stage });
    if (i < closed.length) return `✓ ${name}`;
    return i === closed.length && phase.name !== "ended" ? bold(name) : name;
  });
  const all = joined(stages, "  →  ");
  return line(stages.length === 1 ? t.status.onlyStage({ stage: all }) : all);
}

/** Why a step is not being worked on, whatever its own state says. */
function haltOf({ phase, paused, holds }: Task, { id }: Step, t: Catalog): string | null {
  if (phase.name === "ended") return t.steps.stopped;
  if (paused) return t.steps.paused;
  const failed = holds.some(({ subject }) => subject.kind === "fault" && stepOf(subject.job) === id);
  return failed ? t.steps.awaitsRetry : null;
}

function statusView(task: Task, t: Catalog): StatusView {
  const { spent, budget, paused } = task;
  const state = taskState(task, t);
  const spending = !fits(spentInAll(task), nothing);
  const talk = fits(task.spentOnTalk, nothing)
    ? []
    : [t.talk.spentOnTalk({ spent: t.amounts.spend(task.spentOnTalk) })];
  const spend = spending
    ? t.status.spent({ spent: t.amounts.spend(spent), budget: t.amounts.spend(budget, spent) })
    : t.status.nothingSpent;
  const pausedBy = paused?.why === "asked" && task.phase.name !== "ended" ? paused.by : null;
  return {
    text: t.status.notification({ state }),
    heading: [
      line(bold(task.title)),
      line(pausedBy ? t.status.pausedBy({ by: mention(pausedBy) }) : state),
      ...workingOn(task, t),
    ],
    requester: task.requester,
    route: routeLine(task, t),
    smallPrint: [spend, ...talk, t.status.taskId(task)].join(" · "),
    buttons: statusButtons(task, t),
  };
}

/** Changes whenever the card would. It is asked for often, so the steps are not laid out. */
export function statusContent(task: Task): unknown {
  const t = catalogOf(task);
  return [
    statusView(task, t),
    (task.stage?.steps ?? []).map((step) => checklistItem(step, haltOf(task, step, t), t)),
  ];
}

async function readRequest({ task, blobs }: CardSource): Promise<{ text: string; fitted: Fitted }> {
  const [ref] = task.requests;
  const text = ref === undefined ? "" : await blobs.read(ref, z.string());
  const lines = markdown(text).map((one): Line => (one.kind === "text" ? { ...one, kind: "quote" } : one));
  return { text, fitted: fit([lines], requestRoom) };
}

export async function statusMessage(source: CardSource): Promise<Message> {
  const { task, t } = source;
  const { text, heading, requester, route, smallPrint, buttons } = statusView(task, t);
  const progress = checklist(task.stage?.steps ?? [], t, (step) => haltOf(task, step, t));
  const request = (await readRequest(source)).fitted;
  const steps = fit([progress], progressRoom);
  return {
    text,
    blocks: [
      ...richText([...heading, line(t.status.requester({ person: mention(requester) }))]),
      ...request.blocks,
      ...(request.cut ? [cutNote(requestName, t)] : []),
      ...richText([route]),
      ...steps.blocks,
      ...(steps.cut ? [note(t.status.tooManySteps)] : []),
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
