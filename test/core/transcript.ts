import type { Refusal } from "../../src/core/kernel/decision.js";
import type { Event } from "../../src/core/events.js";
import type { Hold } from "../../src/core/hold.js";
import type { Post } from "../../src/core/post.js";
import { draftOf } from "../../src/core/step/step.js";
import { say } from "../../src/text/sentence.js";
import { stageName, type Task } from "../../src/core/task.js";
import type { Sighting } from "./simulation/checker/sighting.js";

const line = (label: string, text: string) => `${label.padEnd(8)}${text}`;
const dollars = ({ microUsd }: { microUsd: number }) => `$${(microUsd / 1e6).toFixed(2)}`;

function deed(event: Event): string | null {
  if (event.type === "holdSettled") {
    const { choice } = event;
    return `${event.by.id} clicks ${choice.name}${"reason" in choice ? `: "${choice.reason}"` : ""}`;
  }
  if (event.type === "said")
    return `${event.by.id} says "${event.mentionsTiller ? "@Tiller " : ""}${event.text}"`;
  if (event.type === "suggestionPicked")
    return `${event.by.id} picks an answer to question ${event.question + 1}`;
  if (event.type === "handedOver") return `${event.by.id} hands over to ${event.to.id}`;
  return "by" in event ? `${event.by.id} has ${event.type} the task` : null;
}

function place(task: Task): string {
  const { phase, stage, paused } = task;
  const name = phase.name === "staged" ? `${stageName(task)} ${stage?.phase.name}` : phase.name;
  return `${phase.name === "ended" ? phase.ending : name}${paused ? " (paused)" : ""}`;
}

function card({ subject }: Hold): string {
  switch (subject.kind) {
    case "plan":
      return `plan ${subject.version}${subject.grant ? ` with the brief and ${dollars(subject.grant.budget)}` : ""}`;
    case "budget":
      return `budget: ${dollars(subject.spent)} of ${dollars(subject.budget)}, add ${dollars(subject.extension)}`;
    case "limit":
      return `limit: ${subject.limit} at ${subject.reached}`;
    case "fault":
      return `fault: ${say(subject.cause)}`;
    case "action":
      return `action: ${subject.action.command ?? subject.action.name}${subject.earlier ? ` (${subject.earlier.outcome})` : ""}`;
    case "result":
      return ["result", ...subject.overrules.map(({ by, what }) => `${by} overruled a ${what}`)].join(", ");
    default:
      return subject.kind;
  }
}

function posted(post: Post): string[] {
  if (post.kind === "acted") return [line("post", `${post.action.name} ${post.outcome}`)];
  if (post.kind !== "closedHold") return [line("post", post.kind)];
  return post.closure.how === "settled"
    ? []
    : [line("closed", `${post.hold.subject.kind} (${post.closure.how})`)];
}

/** The reading of the thread and a worker's tool calls are left out: they say nothing about the rules. */
function effects({ started, after, event, ended }: Sighting): string[] {
  if (ended && event.type === "effectFinished" && event.result.type === "fault")
    return [line("fault", event.result.fault.kind)];
  if (!started || started.loop.tools || started.loop.turn > 1 || started.job.kind === "read") return [];
  const { job } = started;
  const step = after.stage?.steps.find(({ id }) => "step" in job && id === job.step);
  const round = step && job.kind === "work" ? ` (round ${draftOf(step)?.round})` : "";
  return [line("effect", `${job.kind}${step ? ` ${step.id}` : ""}${round}`)];
}

function consequences(sighting: Sighting): string[] {
  const { before, after, facts, posts } = sighting;
  const steps = facts.flatMap((fact) => {
    if (fact.type === "roundEnded" && fact.failedAt)
      return line("step", `${fact.step} fails at ${fact.failedAt}`);
    if (fact.type === "stepStuck") return line("step", `${fact.step} is stuck: ${fact.brake}`);
    return fact.type === "stepPassed" ? line("step", `${fact.step} passes (${fact.how})`) : [];
  });
  const opened = after.holds.filter(({ id }) => id >= before.nextId);
  return [
    ...effects(sighting),
    ...steps,
    ...posts.flatMap(posted),
    ...(place(before) === place(after) ? [] : [line("stage", `${place(before)} -> ${place(after)}`)]),
    ...opened.map((hold) => line("hold", `${card(hold)} [${hold.choices.join(" ")}]`)),
  ];
}

/** An event and what came of it, as lines that a person can review in a diff. */
export function transcribe(event: Event, outcome: Sighting | Refusal): string[] {
  const done = deed(event);
  return [
    ...(done ? ["", `> ${done}`] : []),
    ...("reason" in outcome ? [line("refused", outcome.reason)] : consequences(outcome)),
  ];
}
