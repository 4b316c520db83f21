import { sentence } from "../../text/sentence.js";
import { type ChoiceName, type Closure, type Hold, type HoldOf, isWaitedOn, type Subject } from "../hold.js";
import { hourMs, type Limits } from "../policy.js";
import type { Task } from "../task.js";
import { type Decision, post, type Refusal, takeId } from "./decision.js";
import type { Person } from "./person.js";

export function openHold(d: Decision, subject: Subject, choices: ChoiceName[]): Hold {
  const hold = {
    id: takeId(d),
    subject,
    choices,
    sinceMs: d.atMs,
    reminded: false,
    hinted: false,
    click: null,
  };
  d.task.holds.push(hold);
  d.facts.push({ type: "holdOpened", holdId: hold.id, kind: subject.kind, waitedOn: isWaitedOn(hold) });
  return hold;
}

/** A closed hold leaves the task, which is why it can never be settled again. */
export function closeHold(d: Decision, hold: Hold, closure: Closure): void {
  d.task.holds = d.task.holds.filter(({ id }) => id !== hold.id);
  post(d, { kind: "closedHold", hold, closure, atMs: d.atMs }, hold.id);
}

export function holdsOf<K extends Subject["kind"]>(task: Task, kind: K): HoldOf<K>[] {
  return task.holds.filter((hold): hold is HoldOf<K> => hold.subject.kind === kind);
}

export function mayDecide(task: Task, person: Person): boolean {
  return person.standing === "member" && (person.id === task.requester || person.approver);
}

export function refuseUnlessDecider(task: Task, person: Person): Refusal | undefined {
  if (person.standing !== "member") return { reason: "notMember" };
  return mayDecide(task, person) ? undefined : { reason: "notDecider" };
}

/** Why this person cannot make this choice now, if they cannot. It only reads, so a modal can ask first. */
export function refuseChoice(
  task: Task,
  holdId: number,
  choice: ChoiceName,
  by: Person,
): Refusal | undefined {
  // Old buttons stay clickable in Slack, so a click names its hold, and a new version is a new hold.
  const hold = task.holds.find(({ id }) => id === holdId);
  if (by.standing !== "member") return { reason: "notMember" };
  if (!hold) return { reason: "closed", holdId };
  if (!hold.choices.includes(choice))
    return { reason: "invalid", problems: [sentence("rules.choiceNotOffered")] };
  const { subject } = hold;
  if (subject.kind === "action" && subject.action.command !== null && choice !== "cancel") {
    if (by.actions.includes(subject.action.name)) return undefined;
    if (choice === "approve") return { reason: "notActionApprover" };
  }
  return refuseUnlessDecider(task, by);
}

function nextDeadlineMs(hold: Hold, limits: Limits): number {
  const hours = hold.reminded
    ? limits.pauseAfterHours
    : Math.min(limits.remindAfterHours, limits.pauseAfterHours);
  return hold.sinceMs + hours * hourMs;
}

function timedHolds(task: Task): Hold[] {
  return task.paused || task.phase.name === "ended" ? [] : task.holds.filter(isWaitedOn);
}

/** The messages that this hold's click waited for have been read. */
export function isClickDue({ unread }: Task, { click }: Hold): boolean {
  return click !== null && !unread.some(({ id }) => click.behind.includes(id));
}

/** When the task next needs a `woke` event. */
export function wakeAtMs(task: Task, limits: Limits): number | null {
  const clicked = task.holds.find((hold) => isClickDue(task, hold));
  if (clicked) return clicked.sinceMs;
  const deadlines = timedHolds(task).map((hold) => nextDeadlineMs(hold, limits));
  return deadlines.length > 0 ? Math.min(...deadlines) : null;
}

/** Sends reminders, and pauses a task that has waited too long. A deadline never settles a hold. */
export function wake(d: Decision): void {
  const { task, atMs } = d;
  const { limits } = d.policy;
  const late = timedHolds(task).filter((hold) => nextDeadlineMs(hold, limits) <= atMs);
  if (late.some((hold) => hold.sinceMs + limits.pauseAfterHours * hourMs <= atMs)) {
    task.paused = { why: "expired" };
    post(d, { kind: "expired", decider: task.requester });
    return;
  }
  for (const hold of late) {
    hold.reminded = true;
    post(d, { kind: "reminder", holdId: hold.id, decider: task.requester });
  }
}

export function unpause(d: Decision): void {
  d.task.paused = null;
  for (const hold of d.task.holds) hold.sinceMs = d.atMs;
}
