import { sentence } from "../../text/sentence.js";
import { regainThread } from "../control.js";
import type { PersonEvent } from "../events.js";
import { closeStage } from "../gate/close-stage.js";
import { isWaitedOn, type ThreadMessage } from "../hold.js";
import type { Answers } from "../jobs.js";
import { type Decision, ignored, post, type Refusal, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { holdsOf, mayDecide, unpause } from "../kernel/waiting.js";
import { logDecision } from "../plan/decision-log.js";
import { replan, returnToIntake } from "../plan/replan.js";
import { minuteMs } from "../policy.js";
import type { Task } from "../task.js";
import { constrain } from "./constraints.js";
import { addReply } from "./discussion.js";

const maxWaitingMentions = 10;

/** Text is an answer, a mention or other talk. It is never a decision. */
export function said(d: Decision, event: Extract<PersonEvent, { type: "said" }>): Refusal | void {
  const { task } = d;
  const { by, mentionsTiller } = event;
  const asking = holdsOf(task, "questions").length > 0;
  if (by.standing === "bot") return ignored;
  if (by.standing !== "member") return asking || mentionsTiller ? { reason: "notMember" } : ignored;

  const decides = mayDecide(task, by);
  if (!asking && !mentionsTiller) return otherTalk(d, event, decides);
  // A mention shows that the thread can be reached again.
  if (mentionsTiller) regainThread(d);
  const message = { id: event.messageId, by: by.id, decides, mentionsTiller, text: storeBlob(d, event.text) };
  if (asking) return addReply(d, message);
  if (task.mentions.some(({ id }) => id === message.id)) return ignored;
  if (task.mentions.length >= maxWaitingMentions) return { reason: "tooManyMessages" };
  task.mentions.push(message);
  task.reread = true;
}

function otherTalk(
  d: Decision,
  event: Extract<PersonEvent, { type: "said" }>,
  decides: boolean,
): Refusal | void {
  const { task } = d;
  // A slash command cannot carry files, so people add them, and their afterthoughts, just after it.
  const addsMaterial = task.phase.name === "intake" || (event.hasFiles && task.phase.name !== "ended");
  const waiting = decides ? task.holds.filter((hold) => isWaitedOn(hold) && !hold.hinted) : [];
  if (!addsMaterial && waiting.length === 0) return ignored;
  if (addsMaterial) task.reread = true;
  for (const hold of waiting) hold.hinted = true;
  if (waiting.length > 0) d.facts.push({ type: "hinted", person: event.by.id });
}

export function mentionRead(d: Decision, reading: Answers["mention"]): Fault | void {
  const { task } = d;
  const { intent, reply, constraint } = reading;
  if (intent === "question" && reply.trim() === "") return invalid([sentence("rules.noReply")]);
  if (intent === "change" && constraint.trim() === "") return invalid([sentence("rules.noConstraint")]);
  const message = sure(task.mentions.shift(), "a mention");
  if (intent === "question") return post(d, { kind: "reply", text: reply });
  if (intent === "courtesy") return post(d, { kind: "reaction", message: message.id });
  if (!message.decides)
    return post(d, { kind: "proposal", by: message.by, decider: task.requester, constraint });
  steer(d, message, reading);
}

/** A model may call a change small, but it cannot make it too late to matter. */
function reach(
  { phase, stage, brief }: Task,
  claimed: Answers["mention"]["alters"],
): Answers["mention"]["alters"] {
  if (phase.name !== "staged" || !stage || !brief?.approved) return "brief";
  return claimed === "nothing" && stage.phase.name !== "working" ? "plan" : claimed;
}

function steer(d: Decision, message: ThreadMessage, reading: Answers["mention"]): void {
  const { task } = d;
  const { constraint } = reading;
  const alters = reach(task, reading.alters);
  constrain(d, { source: "change", about: "", text: constraint, by: message.by });
  post(d, { kind: "steered", by: message.by, constraint, alters });
  task.approvedAllBy = null;
  if (task.paused?.why === "expired") unpause(d);
  if (task.stage) logDecision(d, `A change was asked for: ${constraint}`);
  if (alters === "plan") return replan(d, "steered");
  if (alters === "nothing") return;

  if (task.phase.name === "ended" || task.phase.name === "acting") followUp(d, message);
  const phase = task.stage?.phase;
  // A stage that is through its gate is finished work, which the new route builds on.
  if (phase?.name === "assessing" || phase?.name === "accepting") closeStage(d, phase.summary);
  else if (phase) replan(d, "steered");
  returnToIntake(d);
}

function followUp({ task, policy }: Decision, message: ThreadMessage): void {
  task.requests.push(message.text);
  task.questionRounds = 0;
  task.clock.allowanceMs = task.clock.workedMs + policy.limits.taskMinutes * minuteMs;
}
