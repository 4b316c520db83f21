import { feedbackChosen } from "./branches/feedback-round.js";
import { forkTrusted } from "./branches/start.js";
import { sentence } from "../text/sentence.js";
import { callChosen } from "./agent/call-approval.js";
import { redoInFull } from "./answer/answer.js";
import { cancel } from "./control.js";
import { resultChosen } from "./deliver/acceptance.js";
import { actionChosen } from "./deliver/actions.js";
import type { PersonEvent } from "./events.js";
import { redGateChosen } from "./gate/gate.js";
import { sendBack } from "./gate/send-back.js";
import type { Choice, Hold } from "./hold.js";
import { repositoryChosen } from "./intake/repositories.js";
import { extendBudget } from "./kernel/budget.js";
import { type Decision, type Refusal, sure } from "./kernel/decision.js";
import { retry } from "./kernel/retries.js";
import { closeHold, isClickDue, refuseChoice, unpause } from "./kernel/waiting.js";
import { renewAllowance } from "./plan/allowances.js";
import { planChosen } from "./plan/approval.js";
import { noPlanChosen } from "./plan/no-plan.js";
import { riskyChosen } from "./step/progress.js";
import { diagnosisChosen } from "./step/stuck.js";
import { assume, keepAnswers } from "./thread/discussion.js";
import { holdBackClick } from "./thread/waiting-clicks.js";
import type { Person } from "./kernel/person.js";

/** The one way that a person settles a hold. */
export function settleHold(
  d: Decision,
  { holdId, choice, by }: Extract<PersonEvent, { type: "holdSettled" }>,
): Refusal | void {
  const refusal = refuseChoice(d.task, holdId, choice.name, by);
  if (refusal) return refusal;
  if ("reason" in choice && choice.reason.trim() === "")
    return { reason: "invalid", problems: [sentence("rules.giveReason")] };

  const hold = sure(
    d.task.holds.find(({ id }) => id === holdId),
    "the hold",
  );
  if (!holdBackClick(d, hold, choice, by)) return settle(d, hold, choice, by);
}

/** Carries out one click that has waited for the replies before it. False if none is due. */
export function settleDueClick(d: Decision): boolean {
  const hold = d.task.holds.find((open) => isClickDue(d.task, open));
  if (!hold?.click) return false;
  const { choice, by } = hold.click;
  hold.click = null;
  // The task may have been handed over meanwhile.
  if (!refuseChoice(d.task, hold.id, choice.name, by)) settle(d, hold, choice, by);
  return true;
}

function settle(d: Decision, hold: Hold, choice: Choice, by: Person): Refusal | void {
  const detail = "reason" in choice ? choice.reason : choice.name === "pick" ? choice.repository : "";
  closeHold(d, hold, { how: "settled", choice: choice.name, by: by.id, detail });
  // A task that paused because nobody decided resumes now that someone has.
  if (d.task.paused?.why === "expired") unpause(d);
  if (choice.name === "cancel") return cancel(d, by.id);
  if (choice.name === "sendBack" || choice.name === "replan") keepAnswers(d);
  if (choice.name === "sendBack") return sendBack(d, hold.subject, choice, by.id);
  return applyChoice(d, hold, choice, by.id);
}

/** Hands a choice to the file that opened its kind of hold. */
function applyChoice(d: Decision, { id, subject }: Hold, choice: Choice, by: string): Refusal | void {
  switch (subject.kind) {
    case "questions":
      return assume(d, id, subject, by);
    case "repository":
      return repositoryChosen(d, subject, choice);
    case "fork":
      return forkTrusted(d, subject);
    case "feedback":
      return feedbackChosen(d, subject, choice, by);
    case "plan":
      return planChosen(d, id, subject, choice, by);
    case "noPlan":
      return noPlanChosen(d, choice, by);
    case "risky":
      return riskyChosen(d, subject, choice, by);
    case "call":
      return callChosen(d, subject, choice);
    case "fault":
      return retry(d, subject);
    case "budget":
      return extendBudget(d, subject);
    case "limit":
      return renewAllowance(d, subject);
    case "diagnosis":
      return diagnosisChosen(d, subject, choice, by);
    case "greenGate":
      throw new Error("A green gate can only be sent back.");
    case "redGate":
      return redGateChosen(d, choice, by);
    case "result":
      return resultChosen(d, id, subject, choice, by);
    case "action":
      return actionChosen(d, choice);
    case "quick":
      return redoInFull(d, subject);
  }
}
