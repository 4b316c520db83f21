import { z } from "zod";
import { Text } from "../text/sentence.js";
import { PastCall } from "./kernel/outside-call.js";
import { Comparison, type Critique } from "./branches/critique.js";
import { AfterMove, Place } from "./branches/place.js";
import { GitState, newGitState } from "./branches/state.js";
import { Action } from "./deliver/delivery.js";
import { SourcesRef } from "./evidence/source.js";
import { Hold, Overrule, ThreadMessage } from "./hold.js";
import { Brief, Format, Purpose, StageName } from "./intake/brief.js";
import { Survey } from "./intake/survey.js";
import { sure } from "./kernel/decision.js";
import { Effect } from "./kernel/effect.js";
import { refTo, TextRef } from "./kernel/ref.js";
import { nothing, plus, Spend } from "./kernel/spend.js";
import { PlanRecord } from "./plan/plan.js";
import { fullSize, Size } from "./plan/size.js";
import { ClosedStage, Stage, WorkingSet } from "./plan/stage.js";
import { ApprovedSchedule, ScheduledRun } from "./schedule/state.js";
import { Timing } from "./schedule/timing.js";
import { Step } from "./step/step.js";
import { TreeRef } from "./step/tree.js";
import { Channel } from "./thread/channel.js";
import { Constraint } from "./thread/constraints.js";
import { Material } from "./thread/material.js";

export const Ending = z.enum(["accepted", "answered", "cancelled"]);
export type Ending = z.infer<typeof Ending>;

const move = { repository: z.string(), next: AfterMove.default("plan") };

const Phase = z.discriminatedUnion("name", [
  z.object({ name: z.literal("intake"), mayBeQuick: z.boolean() }),
  z.object({ name: z.literal("asking") }),
  z.object({ name: z.literal("quick"), startFrom: z.string().default("") }),
  z.object({ name: z.literal("choosingRepository") }),
  /** A null name is wherever the task is. `isAsked` says that people have just given the name. */
  z.object({ name: z.literal("locating"), ...move, named: z.string().nullable(), isAsked: z.boolean() }),
  /** A fork's commit has been found, and none of its code runs until a person allows it. */
  z.object({ name: z.literal("trusting"), ...move, place: Place }),
  /** A null place is the head of the configured base. */
  z.object({ name: z.literal("preparing"), ...move, place: Place.nullable().default(null) }),
  z.object({
    name: z.literal("reviewing"),
    compared: Comparison.nullable(),
    critique: z.object({ ref: refTo<Critique>(), dropped: z.number() }).nullable(),
  }),
  z.object({ name: z.literal("staged") }),
  /** The result is accepted. The first action is next, and runs once it is approved. */
  z.object({ name: z.literal("acting"), actions: z.array(Action), approved: z.boolean() }),
  z.object({ name: z.literal("ended"), ending: Ending, atMs: z.number() }),
]);

const Pause = z.discriminatedUnion("why", [
  z.object({ why: z.literal("asked"), by: z.string() }),
  z.object({ why: z.literal("expired") }),
  /** `askedBy` had paused it before, and their pause outlasts this one. */
  z.object({
    why: z.literal("threadLost"),
    askedBy: z.string().nullable(),
    cause: Text,
    atMs: z.number(),
  }),
]);
export type Pause = z.infer<typeof Pause>;

/** Everything that one thread asks for. It stays a few kilobytes: long things are blobs that it refers to. */
export const Task = z.object({
  id: z.string(),
  title: z.string(),
  /** The language of its cards, as the brief names it. Until then it is judged from the request. */
  language: z.string().default(""),
  channel: Channel,
  /** Null until the thread's first message is posted. */
  thread: z.string().nullable(),
  /** Who decides. Handing over changes it. */
  requester: z.string(),
  createdAtMs: z.number(),
  /** Holds, effects, posts and numbered blobs all take their ids from it, so no id is ever used twice. */
  nextId: z.number(),
  phase: Phase,
  paused: Pause.nullable(),

  /** What was asked, as text: the request, then each follow-up. */
  requests: z.array(TextRef),
  material: z
    .object({
      ref: refTo<Material>(),
      /** One for each part of a thread too long to be given whole; null until it is written. */
      digests: z.array(TextRef.nullable()),
      /** Names of the files that the thread has been told about. */
      reported: z.array(z.string()),
      /** Ids of the unreadable files. */
      unreadable: z.array(z.string()).default([]),
      /** The name under which each readable file is kept, by its id. */
      names: z.record(z.string(), z.string()).default({}),
    })
    .nullable(),
  /** The thread has changed in a way that the next call should see. */
  reread: z.boolean(),
  /** Mentions, and deciders' plain replies, that no model has read yet. The oldest is first. */
  unread: z.array(ThreadMessage),
  questionRounds: z.number(),
  constraints: z.array(refTo<Constraint>()),
  /** Constraints that came after some work had passed review, until the work is found to follow them. */
  recheck: z
    .object({
      constraints: z.array(refTo<Constraint>()),
      conflicts: z.object({ stage: z.number(), tree: TreeRef, found: z.array(Text) }).nullable(),
    })
    .nullable()
    .default(null),
  /** The last answer to the task's own request. */
  quickAnswer: TextRef.nullable(),
  /** The last few questions that Tiller answered here. */
  exchanges: z.array(z.object({ question: TextRef, answer: TextRef })),
  /** The branch, commit or pull request that the thread's answers were last about, until a brief is written. */
  answeredAt: z.object({ repository: z.string(), startFrom: z.string() }).nullable().default(null),

  brief: z
    .object({
      ref: refTo<Brief>(),
      criteria: z.number(),
      result: z.enum(["document", "code"]),
      formats: z.array(Format).default([]),
      actions: z.array(z.string()),
      startFrom: z.string().default(""),
      purpose: Purpose.default("change"),
      /** Where in the route this brief's own stages start. */
      firstStage: z.number(),
      approved: z.boolean(),
      size: Size.default(fullSize),
      /** The plan that intake wrote for a small task, or that a schedule gave its run, until it is proposed. */
      plan: refTo<PlanRecord>().nullable().default(null),
      /** Set if approving its plan makes a schedule, and starts no work here. */
      timing: Timing.nullable().default(null),
    })
    .nullable(),
  /** `goal` is text, and `steps` is the navigator's guess, for estimates. */
  route: z.array(z.object({ name: StageName, goal: TextRef, steps: z.number() })),
  /** Who approved the later plans in advance. */
  approvedAllBy: z.string().nullable(),
  /** The last schedule that was approved here. */
  schedule: ApprovedSchedule.nullable().default(null),
  /** Set if a schedule started this task. */
  run: ScheduledRun.nullable().default(null),
  base: z.object({ repository: z.string(), commit: z.string(), survey: refTo<Survey>() }).nullable(),
  git: GitState.default(newGitState),
  sandbox: z.enum(["native", "embedded"]),
  /** False once anything has been retried or sent back. */
  mayReuse: z.boolean(),

  closed: z.array(ClosedStage),
  stage: Stage.nullable(),
  set: WorkingSet,
  overrules: z.array(Overrule),
  /** Every outside call that has ended or been declined. */
  calls: z.array(PastCall).default([]),
  /** Lists of what its tools have read outside the workspace: one, or one for each batch that ran side by side. */
  sources: z.array(SourcesRef).default([]),
  /** A job has looked into a repository or a connection. */
  hasReadPrivate: z.boolean().default(false),
  /** A person skipped a step that needed its own approval. */
  declinedStep: z.boolean().default(false),
  /** `result` is the id of the hold that was accepted. */
  accepted: z
    .object({
      tree: TreeRef,
      brief: refTo<Brief>(),
      result: z.number(),
      /** Every criterion was judged then, and nothing has been overruled since. */
      stands: z.boolean().default(false),
    })
    .nullable(),

  holds: z.array(Hold),
  effects: z.array(Effect),
  posts: z.array(z.number()),

  budget: Spend,
  spent: Spend,
  /** On reading and answering messages. Each has a budget of its own, so this is no part of `spent`. */
  spentOnTalk: Spend.default(nothing),
  /** Time during which at least one effect ran, counted up to `countedToMs`. */
  clock: z.object({ workedMs: z.number(), countedToMs: z.number(), allowanceMs: z.number() }),
});
export type Task = z.infer<typeof Task>;

export function stageName(task: Task): StageName | null {
  return (task.stage && task.route[task.closed.length]?.name) ?? null;
}

/** An ended task can still be answering a mention, or waiting to learn what a dropped call cost. */
export function isDeletable(task: Task): boolean {
  return task.phase.name === "ended" && task.effects.length === 0;
}

export function openStage(task: Task): Stage {
  return sure(task.stage, "an open stage");
}

export function stepById(task: Task, id: string): Step {
  return sure(
    openStage(task).steps.find((step) => step.id === id),
    `the step ${id}`,
  );
}

export function aboutStep(
  task: Task,
  step: Step,
): { stage: StageName; step: string; title: string; role: string } {
  return { stage: sure(stageName(task), "a stage"), step: step.id, title: step.title, role: step.role };
}

export function spentInAll({ spent, spentOnTalk }: Task): Spend {
  return plus(spent, spentOnTalk);
}
