import { assessed } from "./deliver/acceptance.js";
import { actionEnded } from "./deliver/actions.js";
import type { Answer } from "./answers.js";
import { type Decision, stepById, sure } from "./kernel/decision.js";
import { type Job, stepOf } from "./kernel/effect.js";
import type { Fault } from "./kernel/fault.js";
import { doubted, tested } from "./gate/gate.js";
import { grown } from "./step/growth.js";
import { intakeAnswered, quickAnswered } from "./intake/request.js";
import { planned } from "./plan/approval.js";
import { heard } from "./thread/discussion.js";
import { digested, threadRead } from "./thread/reading.js";
import { prepared } from "./intake/repositories.js";
import { checked, reviewed, screened, workDone } from "./step/rounds.js";
import { mentionRead } from "./thread/steering.js";
import type { Step } from "./step/step.js";
import { merged } from "./step/progress.js";
import { compensated } from "./step/stuck.js";

/** Hands an answer to the rule that asked for it. A rule that returns a fault has changed nothing. */
export function applyAnswer(d: Decision, job: Job, answer: Answer): Fault | void {
  const step = (): Step => stepById(d.task, sure(stepOf(job), "a step's job"));
  if (answer.job !== job.kind) throw new Error(`A ${job.kind} job was given a ${answer.job} answer.`);
  switch (answer.job) {
    case "read":
      return threadRead(d, answer.value);
    case "digest":
      return digested(d, jobOf(job, "digest").part, answer.value.text);
    case "intake":
      return intakeAnswered(d, answer.value);
    case "quick":
      return quickAnswered(d, answer.value.text);
    case "listen":
      return heard(d, jobOf(job, "listen"), answer.value);
    case "mention":
      return mentionRead(d, answer.value);
    case "prepare":
      return prepared(d, jobOf(job, "prepare").repository, answer.value);
    case "plan":
      return planned(d, answer.value);
    case "work":
      return workDone(d, step(), answer.value.summary);
    case "check":
      return checked(d, step(), answer.value);
    case "screen":
      return screened(d, step(), answer.value);
    case "review":
      return reviewed(d, step(), answer.value);
    case "merge":
      return merged(d, step(), answer.value);
    case "grow":
      return grown(d, step(), answer.value);
    case "compensate":
      return compensated(d, step(), answer.value);
    case "test":
      return tested(d, answer.value);
    case "doubt":
      return doubted(d, answer.value.risks);
    case "assess":
      return assessed(d, answer.value);
    case "act": {
      const { succeeded, detail, url } = answer.value;
      return actionEnded(d, jobOf(job, "act").action, {
        outcome: succeeded ? "succeeded" : "failed",
        detail,
        url,
      });
    }
  }
}

function jobOf<K extends Job["kind"]>(job: Job, _kind: K): Extract<Job, { kind: K }> {
  return job as Extract<Job, { kind: K }>;
}
