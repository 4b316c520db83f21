import { z } from "zod";
import type { Text } from "../text/sentence.js";
import type { Spend } from "./kernel/spend.js";

const count = (byDefault: number): z.ZodDefault<z.ZodInt> => z.int().positive().default(byDefault);
const amount = (byDefault: number): z.ZodDefault<z.ZodNumber> => z.number().positive().default(byDefault);

/** Every number in the rules, as `tiller.yml` names it. */
export const Limits = z.strictObject({
  questionRounds: count(3),
  rejectionsPerStage: count(2),
  stepsAtOnce: count(4),
  stepsPerStage: count(30),
  addedStepsPerStage: count(5),
  roundsPerStep: count(4),
  roundsWithoutProgress: count(2),
  issuesPerRework: count(3),
  gapsPerStep: count(3),
  turnsPerRound: count(80),
  turnsPerAnswer: count(12),
  attemptsPerCall: count(8),
  retryMinutes: amount(10),
  commandMinutes: amount(15),
  commandMemoryMb: count(4096),
  commandDiskMb: count(10_240),
  workspaceCacheMb: count(20_480),
  stageMinutes: amount(60),
  taskMinutes: amount(240),
  remindAfterHours: amount(4),
  pauseAfterHours: amount(72),
  pollSeconds: amount(60),
  followDays: amount(30),
  feedbackRounds: count(3),
  decisionLogTokens: count(600),
  runningTasksPerPerson: count(10),
  startingBudgetUsd: amount(5),
  budgetCeilingUsd: amount(50),
  startingBudgetTokens: count(2_000_000),
  budgetCeilingTokens: count(20_000_000),
  answerBudgetUsd: amount(2),
  answerBudgetTokens: count(1_000_000),
  dailyBudgetUsd: amount(500),
  dailyBudgetTokens: count(200_000_000),
});
export type Limits = z.infer<typeof Limits>;

export const minuteMs = 60_000;
export const hourMs = 60 * minuteMs;

export interface RepositoryPolicy {
  /** Channel ids, `#names`, or `*` for every channel that is not shared with another organisation. */
  channels: string[];
  opensPullRequests: boolean;
  hasChecks: boolean;
  /** The sandbox that its setup and check commands need, if they need one. */
  sandbox: "native" | "embedded" | null;
}

export interface ActionPolicy {
  command: string;
  description: string;
  /** It is offered only to tasks on this repository. */
  repository: string;
  /** False where it is only rehearsed. */
  needsNative: boolean;
}

export interface ConnectionPolicy {
  /** As for a repository. */
  channels: string[];
  description: string;
}

/** What the operator has set up. It is an input to every decision, and no part of a task. */
export interface Policy {
  limits: Limits;
  workers: Record<string, { writes: "document" | "code" | "test" }>;
  repositories: Record<string, RepositoryPolicy>;
  actions: Record<string, ActionPolicy>;
  connections: Record<string, ConnectionPolicy>;
  /** `channels` as for a repository. `searches` is false where only members' links are read. */
  web: { channels: string[]; searches: boolean };
  /** Null when the native sandbox works; else what to install. */
  nativeMissing: Text | null;
  /** The file extensions, with their dot, that a syntax check can parse. */
  parsable: string[];
  /** What a step and a stage's own calls usually cost on the configured models. */
  typical: { step: Spend; stage: Spend; millionInputTokens: Spend };
}

/** Names come from models and people, so one such as "constructor" must find nothing. */
export function named<T>(table: Record<string, T>, name: string): T | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
