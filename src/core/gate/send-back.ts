import { sentence } from "../../text/sentence.js";
import type { Subject } from "../hold.js";
import { type Decision, type Refusal, sure } from "../kernel/decision.js";
import { outdateWork } from "../kernel/scheduling.js";
import { enterStage } from "../plan/replan.js";
import { openStage } from "../task.js";
import { constrain } from "../thread/constraints.js";

/** Restarts at `stage`, with the reason as a constraint. The work from there on is kept only in the audit trail. */
export function sendBack(
  d: Decision,
  subject: Subject,
  { stage, reason }: { stage: number; reason: string },
  by: string,
): Refusal | void {
  const { task } = d;
  const allowed = "stages" in subject && subject.stages[stage] !== undefined;
  if (!allowed) return { reason: "invalid", problems: [sentence("rules.stageNotOffered")] };
  outdateWork(d);
  constrain(d, { source: "sendBack", about: "", text: reason, by });
  task.set = (task.closed[stage] ?? openStage(task)).before;
  task.closed = task.closed.slice(0, stage);
  task.git.pushedStages = Math.min(task.git.pushedStages, stage);
  task.overrules = task.overrules.filter((overrule) => overrule.stage < stage);
  task.accepted = null;
  task.approvedAllBy = null;
  task.mayReuse = false;
  const brief = sure(task.brief, "a brief");
  brief.firstStage = Math.min(brief.firstStage, stage);
  enterStage(d);
}
