import { advanceFeedback } from "./branches/feedback-round.js";
import { advanceReview } from "./branches/review.js";
import { advanceLocating } from "./branches/start.js";
import { advanceAcceptance } from "./deliver/acceptance.js";
import { advanceActions } from "./deliver/actions.js";
import { advanceGate } from "./gate/gate.js";
import type { Job } from "./jobs.js";
import { advanceBudget } from "./kernel/budget.js";
import type { Decision } from "./kernel/decision.js";
import { need } from "./kernel/scheduling.js";
import { holdsOf } from "./kernel/waiting.js";
import { advanceAllowances } from "./plan/allowances.js";
import { estimateUnfinished } from "./plan/estimate.js";
import { advanceSteps } from "./step/progress.js";
import { openStage, type Task } from "./task.js";
import { advanceQuestions } from "./thread/discussion.js";
import { advanceReading } from "./thread/reading.js";
import { advanceUnread, cannotRead } from "./thread/unread.js";
import { advanceUploads } from "./thread/uploads.js";
import { advanceWaitingClicks } from "./thread/waiting-clicks.js";

/** Runs after every event, and alone starts work: it looks at the task and states what is needed now. */
export function advance(d: Decision): void {
  advanceQuestions(d);
  const read = advanceReading(d);
  advanceUploads(d);
  advanceUnread(d);
  if (d.task.phase.name === "staged") advanceStage(d, read);
  // Closing the last stage changes the phase, so it is read afresh.
  advancePhase(d, read);
  // Feedback that was approved in advance opens an ended task again.
  if (d.task.phase.name === "ended") {
    advanceFeedback(d);
    advancePhase(d, read);
  }
  advanceBudget(d, estimateUnfinished);
  advanceWaitingClicks(d);
}

function advancePhase(d: Decision, read: boolean): void {
  const { phase } = d.task;
  switch (phase.name) {
    case "intake":
    case "quick":
      // A message that is still to be read may change the request.
      if (read && (d.task.unread.length === 0 || cannotRead(d.task))) need(d, jobOfPhase(phase));
      return;
    case "locating":
      return advanceLocating(d, phase);
    case "reviewing":
      return advanceReview(d, read);
    case "preparing":
      return need(d, { kind: "prepare", repository: phase.repository });
    case "acting":
      return advanceActions(d);
    case "asking":
    case "choosingRepository":
    case "trusting":
    case "staged":
    case "ended":
      return;
  }
}

function jobOfPhase(phase: Extract<Task["phase"], { name: "intake" | "quick" }>): Job {
  return phase.name === "quick" ? { kind: "quick", startFrom: phase.startFrom } : { kind: "intake" };
}

function advanceStage(d: Decision, read: boolean): void {
  if (openStage(d.task).phase.name === "working") {
    advanceAllowances(d);
    advanceSteps(d);
    advanceGate(d);
  }
  switch (d.task.stage?.phase.name) {
    case "planning":
      if (read && holdsOf(d.task, "noPlan").length === 0)
        need(d, { kind: d.task.brief?.plan ? "smallPlan" : "plan" });
      return;
    case "testing":
      return need(d, { kind: "test" });
    case "doubting":
      return need(d, { kind: "doubt" });
    case "assessing":
      return advanceAcceptance(d);
    case "proposed":
    case "working":
    case "red":
    case "accepting":
    case undefined:
      return;
  }
}
