import { z } from "zod";
import { Browsed } from "./browsed.js";
import { Text } from "../text/sentence.js";
import { CallEnding } from "./kernel/outside-call.js";
import { FeedbackEntry } from "./branches/feedback.js";
import { Place } from "./branches/place.js";
import { Action, Delivery } from "./deliver/delivery.js";
import type { Citation } from "./evidence/citation.js";
import { Brief, StageName } from "./intake/brief.js";
import { Job, jobs } from "./jobs.js";
import { Person } from "./kernel/person.js";
import { refTo, TextRef } from "./kernel/ref.js";
import { Spend } from "./kernel/spend.js";
import { PlanRecord, StepSpec, type StepSpecs } from "./plan/plan.js";
import { fullSize, Size } from "./plan/size.js";
import { StageSummary } from "./plan/stage.js";
import { Timing } from "./schedule/timing.js";
import { Assessment } from "./step/review.js";
import { Brake, RoundRecord } from "./step/step.js";
import { Question } from "./thread/question.js";

/** Something that a person wrote in the thread. */
export const ThreadMessage = z.object({
  id: z.string(),
  by: z.string(),
  /** Its author may decide for the task. */
  decides: z.boolean(),
  mentionsTiller: z.boolean(),
  text: TextRef,
  /** The ids of the files that came with it. */
  files: z.array(z.string()).default([]),
  /** A decider sent those files to an open task, with no words. */
  onlyFiles: z.boolean().default(false),
  edited: z.boolean().default(false),
});
export type ThreadMessage = z.infer<typeof ThreadMessage>;

export const AskedQuestion = Question.extend({
  state: z.discriminatedUnion("status", [
    z.object({ status: z.literal("open") }),
    /** A null message is a click on a suggestion. */
    z.object({
      status: z.literal("answered"),
      answer: z.string(),
      by: z.string(),
      decides: z.boolean(),
      message: z.string().nullable(),
    }),
    z.object({ status: z.literal("disputed"), positions: z.string() }),
  ]),
});
export type AskedQuestion = z.infer<typeof AskedQuestion>;

/** A person's decision to go on against a verdict. The result lists them all. */
export const Overrule = z.object({
  by: z.string(),
  stage: z.number(),
  what: z.enum(["step", "gate", "criteria"]),
  /** The step's title, or the stage's name. */
  subject: z.string(),
  /** As text. */
  reason: TextRef.nullable(),
});
export type Overrule = z.infer<typeof Overrule>;

const gate = {
  /** The stages that it can be sent back to, this one last. */
  stages: z.array(StageName),
  summary: refTo<StageSummary>(),
  delivery: Delivery.nullable(),
};

/** What a hold is about: all that its card shows. */
export const Subject = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("questions"),
    /** The step that met a gap; null at intake. */
    step: z.object({ id: z.string(), title: z.string() }).nullable(),
    questions: z.array(AskedQuestion),
    replies: z.array(ThreadMessage),
    /** Rises with each change to the replies. `heard` is the one that the navigator last read. */
    revision: z.number(),
    heard: z.number(),
    /** Ids of the replies that it has read as they now stand. */
    read: z.array(z.string()),
  }),
  z.object({ kind: z.literal("repository"), repositories: z.array(z.string()) }),
  z.object({ kind: z.literal("fork"), repository: z.string(), place: Place }),
  z.object({
    kind: z.literal("feedback"),
    pullRequest: z.number(),
    url: z.string(),
    feedback: z.array(FeedbackEntry),
    estimate: Spend,
    budget: Spend,
    /** How many later rounds can be approved with it. */
    rounds: z.number(),
  }),
  z.object({
    kind: z.literal("plan"),
    stages: z.array(StageName),
    stage: z.number(),
    version: z.number(),
    plan: refTo<PlanRecord>(),
    previous: refTo<PlanRecord>().nullable(),
    size: Size.default(fullSize),
    /** Titles of the steps that have passed already, by id. */
    kept: z.array(z.object({ id: z.string(), title: z.string() })),
    estimate: Spend,
    /** Set when this approval also covers a brief, its route and a budget. */
    grant: z
      .object({ brief: refTo<Brief>(), repository: z.string().nullable(), estimate: Spend, budget: Spend })
      .nullable(),
    /** The stage whose green gate this approval passes. */
    passesGate: StageName.nullable(),
    /** Set if it stands for a schedule's runs. The grant's budget is then the cap of each. */
    schedule: z
      .object({ timing: Timing, fromMs: z.number(), replaces: z.boolean() })
      .nullable()
      .default(null),
  }),
  z.object({
    kind: z.literal("risky"),
    step: z.string(),
    spec: refTo<StepSpecs>(),
    /** The navigator added it, and no approval so far covers it. */
    ungranted: z.boolean().default(false),
  }),
  z.object({
    kind: z.literal("call"),
    ...jobs.call.about,
    /** The step's title. */
    title: z.string(),
    /** How the same call ended for another step, if one asked for it. */
    earlier: CallEnding.shape.outcome.nullable(),
  }),
  z.object({ kind: z.literal("noPlan"), outcome: z.enum(["alreadyDone", "impossible"]), reason: TextRef }),
  z.object({ kind: z.literal("fault"), effectId: z.number(), job: Job, cause: Text }),
  z.object({ kind: z.literal("budget"), spent: Spend, budget: Spend, extension: Spend }),
  z.object({
    kind: z.literal("limit"),
    limit: z.enum(["growth", "stageTime", "taskTime"]),
    /** Steps or minutes, so far. */
    reached: z.number(),
    delivery: Delivery,
  }),
  z.object({
    kind: z.literal("diagnosis"),
    step: z.string(),
    title: z.string(),
    brake: Brake,
    rounds: z.array(refTo<RoundRecord>()),
    /** Ids of the issues that are still open, worst first. */
    open: z.array(z.string()),
    /** What was last tried on top of the plan, as text. */
    guidance: TextRef.nullable(),
    bestScore: z.number().nullable(),
    /** Titles of the steps that would be skipped with it. */
    dependants: z.array(z.string()),
    delivery: Delivery,
  }),
  z.object({ kind: z.literal("greenGate"), ...gate }),
  z.object({ kind: z.literal("redGate"), ...gate }),
  z.object({
    kind: z.literal("result"),
    stages: z.array(StageName),
    brief: refTo<Brief>(),
    assessment: refTo<Assessment>(),
    /** Criteria that the acceptor found unmet. */
    unmet: z.number(),
    /** With the overrules, all that stands between this result and a plain Accept. */
    notShown: z.array(Text).default([]),
    /** Whether a criterion was put off to a stage or an action that is still to come. */
    putOff: z.boolean().default(false),
    size: Size.default(fullSize),
    /** Where its open findings are. */
    gates: z.array(refTo<StageSummary>()).default([]),
    overrules: z.array(Overrule),
    /** False after `verify` when stages remain. */
    final: z.boolean(),
    pullRequest: Action.nullable(),
    delivery: Delivery,
  }),
  z.object({
    kind: z.literal("action"),
    action: Action,
    /** How the last try ended, if there was one. */
    earlier: z.object({ outcome: z.enum(["failed", "unknown"]), detail: Text }).nullable(),
  }),
  z.object({
    kind: z.literal("quick"),
    answer: TextRef,
    citations: refTo<Citation[]>().nullable().default(null),
    /** The mention that it answers; null if it answers the request. */
    question: TextRef.nullable().default(null),
    browsed: Browsed.optional(),
  }),
]);
export type Subject = z.infer<typeof Subject>;
export type SubjectOf<K extends Subject["kind"]> = Extract<Subject, { kind: K }>;

export const plainChoices = [
  "assume",
  "approve",
  "approveAll",
  "skip",
  "retry",
  "continue",
  "acceptBest",
  "replan",
  "accept",
  "acceptAnyway",
  "acceptAndOpen",
  "acceptAndPush",
  "redo",
  "cancel",
] as const;
export const reasonedChoices = ["reject", "guide", "overrule", "requestChanges"] as const;
export const ChoiceName = z.enum([...plainChoices, ...reasonedChoices, "sendBack", "edit", "pick"]);
export type ChoiceName = z.infer<typeof ChoiceName>;

export const Choice = z.discriminatedUnion("name", [
  z.object({ name: z.enum(plainChoices) }),
  z.object({ name: z.enum(reasonedChoices), reason: z.string() }),
  z.object({ name: z.literal("sendBack"), stage: z.number(), reason: z.string() }),
  z.object({
    name: z.literal("edit"),
    steps: z.array(StepSpec),
    existing: z.array(z.string()),
    /** The rest of the plan that was edited, which the core cannot read from its blob. */
    unchanged: PlanRecord.pick({ summary: true, risks: true, lessons: true }).optional(),
  }),
  z.object({ name: z.literal("pick"), repository: z.string() }),
]);
export type Choice = z.infer<typeof Choice>;

/** True of each choice that approves or accepts something. Such a choice is named for what it does. */
export function approves(name: ChoiceName): boolean {
  return name.startsWith("approve") || name.startsWith("accept");
}

/** A click that takes effect once the messages with the ids in `behind` have been read. */
const WaitingClick = z.object({
  choice: Choice,
  by: Person,
  behind: z.array(z.string()),
  /** The thread has been told that they cannot be read. */
  warned: z.boolean(),
});

export const Hold = z.object({
  id: z.number(),
  subject: Subject,
  choices: z.array(ChoiceName),
  /** Reminders and expiry count from here. Resuming moves it. */
  sinceMs: z.number(),
  reminded: z.boolean(),
  hinted: z.boolean(),
  click: WaitingClick.nullable().default(null),
});
export type Hold = z.infer<typeof Hold>;
export type HoldOf<K extends Subject["kind"]> = Hold & { subject: SubjectOf<K> };

/** How a hold ended. */
export const Closure = z.discriminatedUnion("how", [
  z.object({ how: z.literal("settled"), choice: ChoiceName, by: z.string(), detail: z.string() }),
  /** A plan that `by` approved in advance. */
  z.object({ how: z.literal("inAdvance"), by: z.string() }),
  /** Its questions were answered, or its gate was passed. */
  z.object({ how: z.literal("done") }),
  z.object({ how: z.literal("outdated") }),
  z.object({ how: z.literal("cancelled"), by: z.string() }),
]);
export type Closure = z.infer<typeof Closure>;

/** The task goes on without these: they only keep a choice available. */
export function isWaitedOn({ subject }: Hold): boolean {
  return subject.kind !== "greenGate" && subject.kind !== "quick" && subject.kind !== "feedback";
}
