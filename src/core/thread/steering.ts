import { catalogFor } from "../../text/languages.js";
import { say, sentence } from "../../text/sentence.js";
import { lookUp, replyTo } from "../answer/answer.js";
import { closeStage } from "../gate/close-stage.js";
import { isWaitedOn, type ThreadMessage } from "../hold.js";
import type { Answers } from "../jobs.js";
import { type Decision, post, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { unpause } from "../kernel/waiting.js";
import { logDecision } from "../plan/decision-log.js";
import { replan, returnToIntake } from "../plan/replan.js";
import { minuteMs } from "../policy.js";
import type { Task } from "../task.js";
import { constrain } from "./constraints.js";
import { keepAnswers } from "./discussion.js";
import { checkEarlierWork } from "./recheck.js";

type Change = Pick<Answers["mention"], "constraint" | "alters">;

export function mentionRead(d: Decision, reading: Answers["mention"]): Fault | void {
  const { task } = d;
  const { intent, reply, citations, constraint } = reading;
  if (intent === "question" && reply.trim() === "") return invalid([sentence("rules.noReply")]);
  if (intent === "change" && constraint.trim() === "") return invalid([sentence("rules.noConstraint")]);
  const message = sure(task.unread.shift(), "a mention");
  if (intent === "question") return replyTo(d, message.text, { text: reply, citations }, null);
  if (intent === "lookUp") return lookUp(d, message, reading.startFrom);
  if (intent === "courtesy") return post(d, { kind: "reaction", message: message.id });
  if (!message.decides)
    return post(d, { kind: "proposal", by: message.by, decider: task.requester, constraint });
  steer(d, message, reading);
}

/** What was found in the first `count` unread messages, which are deciders' plain replies. */
export function repliesRead(d: Decision, count: number, reading: Answers["replies"]): Fault | void {
  const { task } = d;
  const messages = task.unread.slice(0, count);
  const changes = reading.changes.toSorted((a, b) => a.message - b.message);
  if (changes.some(({ message, constraint }) => !messages[message - 1] || constraint.trim() === ""))
    return invalid([sentence("talk.unfoundedChange", { count })]);
  task.unread = task.unread.slice(count);
  for (const change of changes) steer(d, sure(messages[change.message - 1], "a reply"), change);
  if (reading.reply.trim() !== "")
    post(d, { kind: "reply", text: reading.reply, citations: [], unreviewed: false });
  if (reading.decidesInWords) pointToButtons(d, sure(messages.at(-1), "a reply").by);
}

/** Said once for each card, and not to someone who has clicked already. */
function pointToButtons(d: Decision, person: string): void {
  const waiting = d.task.holds.filter((hold) => isWaitedOn(hold) && !hold.hinted && !hold.click);
  if (waiting.length === 0) return;
  for (const hold of waiting) hold.hinted = true;
  d.facts.push({ type: "hinted", person });
  post(d, { kind: "hint", person });
}

/** Before approval any change is one to the brief. Once the steps are done no worker will see it, so replan. */
function reach({ phase, stage, brief }: Task, claimed: Change["alters"]): Change["alters"] {
  if (phase.name !== "staged" || !stage || !brief?.approved) return "brief";
  return claimed === "nothing" && stage.phase.name !== "working" ? "plan" : claimed;
}

/** The names of those of a message's files that could be read. */
export function filesNamed({ material }: Task, { files }: Pick<ThreadMessage, "files">): string[] {
  return files.flatMap((id) => material?.names[id] ?? []);
}

export function steer(
  d: Decision,
  message: Pick<ThreadMessage, "by" | "text" | "files">,
  change: Change,
): void {
  const { task } = d;
  // A corrected file is kept beside the first under another name, which people's own words would not give.
  const names = filesNamed(task, message);
  const useFiles = names.length > 0 && say(sentence("talk.useFiles", { names }), catalogFor(task.language));
  const constraint = [change.constraint, useFiles].filter(Boolean).join(" ");
  const alters = reach(task, change.alters);
  const isFollowUp = task.phase.name === "ended" || task.phase.name === "acting";
  if (alters !== "nothing") keepAnswers(d);
  const ref = constrain(d, { source: "change", about: "", text: constraint, by: message.by });
  // A follow-up is a request of its own, which its brief's criteria cover.
  if (!isFollowUp) checkEarlierWork(d, ref);
  post(d, { kind: "steered", by: message.by, constraint, alters });
  task.approvedAllBy = null;
  if (task.paused?.why === "expired") unpause(d);
  if (task.stage) logDecision(d, `A change was asked for: ${constraint}`);
  if (alters === "plan") return replan(d, "steered");
  if (alters === "nothing") return;

  if (isFollowUp) followUp(d, message);
  const phase = task.stage?.phase;
  // A stage that is through its gate is finished work, which the new route builds on.
  if (phase?.name === "assessing" || phase?.name === "accepting") closeStage(d, phase.summary);
  else if (phase) replan(d, "steered");
  returnToIntake(d);
}

function followUp({ task, policy }: Decision, message: Pick<ThreadMessage, "text">): void {
  task.requests.push(message.text);
  task.questionRounds = 0;
  task.clock.allowanceMs = task.clock.workedMs + policy.limits.taskMinutes * minuteMs;
}
