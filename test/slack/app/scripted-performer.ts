import { z } from "zod";
import type { Result } from "../../../src/core/events.js";
import { Brief } from "../../../src/core/intake/brief.js";
import type { Answer } from "../../../src/core/jobs.js";
import type { Effect } from "../../../src/core/kernel/effect.js";
import { holdsOf } from "../../../src/core/kernel/waiting.js";
import { PlanRecord } from "../../../src/core/plan/plan.js";
import type { Task } from "../../../src/core/task.js";
import { freeAttempt, type Performer } from "../../../src/runtime/runner.js";
import type { SlackApp } from "../../../src/sources/slack/app.js";
import type { Blobs } from "../../../src/store/blobs.js";

const brief = Brief.parse({
  title: "",
  language: "English",
  goal: "A travel policy",
  constraints: [],
  criteria: ["It names an approver"],
  assumptions: [],
  outOfReach: [],
  result: "document",
  usesRepository: false,
  repository: "",
  sandbox: "any",
  actions: [],
  route: [{ stage: "build", goal: "Write it", steps: 1 }],
});

const plan = PlanRecord.parse({
  summary: "One draft",
  risks: [],
  minScore: 0,
  existing: [],
  lessons: [],
  steps: [
    {
      id: "draft",
      title: "Draft the policy",
      role: "writer",
      action: "Write policy.md",
      needs: [],
      inputs: [],
      outputs: ["policy.md"],
      criteria: ["It names an approver"],
      checks: [],
      serves: [1],
      critical: true,
      risky: false,
      secondReview: false,
      deliver: true,
    },
  ],
});

/**
 * A request with "unclear" in it gets a question, which stays open, and one with "daily" a schedule.
 * Any other gets a plan, whose work fails.
 */
export function scriptedPerformer(read: SlackApp["readEffect"]): Performer {
  return async (task, effect, blobs) =>
    freeAttempt(async (signal): Promise<Result> => {
      if (effect.job.kind === "read") {
        const value = await read(task, blobs, signal);
        return { type: "answered", answer: { job: "read", value }, transcript: null };
      }
      const answer = await answerTo(task, effect, blobs);
      if (answer) return { type: "answered", answer, transcript: null };
      return { type: "fault", fault: { kind: "lasting", cause: "The script ends here." }, transcript: null };
    });
}

async function answerTo(task: Task, { job }: Effect, blobs: Blobs): Promise<Answer | null> {
  switch (job.kind) {
    case "intake": {
      const questions = [{ text: "Who approves?", suggestions: ["A manager"], assumption: "A director" }];
      const asks = task.title.includes("unclear") && task.questionRounds === 0;
      if (task.title.includes("daily")) {
        const decision = {
          kind: "brief" as const,
          brief: { ...brief, title: task.title, schedule: "0 9 * * *" },
        };
        return { job: "intake", value: { decision, timing: { cron: "0 9 * * *", zone: "Europe/Berlin" } } };
      }
      return {
        job: "intake",
        value: { decision: asks ? { kind: "questions", questions } : { kind: "brief", brief } },
      };
    }
    case "listen": {
      const questions = [{ number: 1, status: "open" as const, answer: "", message: 0 }];
      return { job: "listen", value: { questions, reply: "", otherRequests: [] } };
    }
    case "mention": {
      const reply = `Heard: ${await blobs.read(task.unread[0]!.text, z.string())}`;
      return {
        job: "mention",
        value: { intent: "question", reply, citations: [], constraint: "", alters: "nothing" },
      };
    }
    case "replies":
      return { job: "replies", value: { changes: [], decidesInWords: true, reply: "" } };
    case "smallPlan":
      return { job: "smallPlan", value: await blobs.read(task.brief!.plan!, PlanRecord) };
    case "plan":
      return { job: "plan", value: plan };
    default:
      return null;
  }
}

/** The replies that the open question holds, as the navigator would read them. */
export function repliesTo(task: Task, blobs: Blobs): Promise<string[]> {
  const replies = holdsOf(task, "questions").flatMap(({ subject }) => subject.replies);
  return Promise.all(replies.map(({ text }) => blobs.read(text, z.string())));
}
