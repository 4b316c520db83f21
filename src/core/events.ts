import type { PullRequestSeen } from "./branches/feedback.js";
import type { Text } from "../text/sentence.js";
import type { OutsideCall } from "./kernel/outside-call.js";
import type { RoundEnd } from "./agent/round-end.js";
import type { Choice } from "./hold.js";
import type { Answer } from "./jobs.js";
import type { Reach } from "./kernel/effect.js";
import type { Browsed, Sought } from "./browsed.js";
import type { Fault } from "./kernel/fault.js";
import type { CallCosts } from "./kernel/meter.js";
import type { Person } from "./kernel/person.js";
import type { CallRef, TranscriptRef } from "./kernel/ref.js";
import type { Spend } from "./kernel/spend.js";
import type { StandingApproval } from "./schedule/state.js";
import type { Issue } from "./step/review.js";
import type { TreeRef } from "./step/tree.js";
import type { Channel } from "./thread/channel.js";
import type { SourcesRead } from "./evidence/source.js";

/** The event that makes a task. */
export interface Requested {
  type: "requested";
  taskId: string;
  by: Person;
  text: string;
  channel: Channel;
  thread: string | null;
  /** How many tasks this person has running. */
  running: number;
  /** What was asked and answered just before, in the direct conversation that this request continues. */
  conversation?: { question: string; answer: string }[];
  /** Set by a schedule. `origin` is the thread in which it was approved. */
  run?: { approval: StandingApproval; origin: string | null };
}

export type PersonEvent =
  | { type: "holdSettled"; holdId: number; choice: Choice; by: Person }
  /** Both are counted from 0. */
  | { type: "suggestionPicked"; holdId: number; question: number; suggestion: number; by: Person }
  /** `files` are the ids of those that came with it. With `onlyFiles`, its text does no more than name them. */
  | {
      type: "said";
      messageId: string;
      text: string;
      mentionsTiller: boolean;
      files: string[];
      onlyFiles?: boolean;
      by: Person;
    }
  /** A null text is a deletion, which has no author. */
  | { type: "messageChanged"; messageId: string; text: string | null; author: Person | null }
  | { type: "paused" | "resumed" | "cancelled"; by: Person }
  | { type: "handedOver"; to: Person; by: Person };

export type Result =
  /** `transcript` is set when it now ends in an answer that the model should put right. */
  | { type: "fault"; fault: Fault; transcript: TranscriptRef | null }
  | { type: "toolsAsked"; transcript: TranscriptRef; reach: Reach }
  | {
      type: "toolsRan";
      transcript: TranscriptRef;
      tree: TreeRef;
      failedCalls: string[];
      /** Set if this batch fetched a repository to look at. */
      browsed?: Browsed;
      /** The connections that it read. */
      used?: string[];
      sources?: SourcesRead;
      end: RoundEnd | null;
    }
  | ({ type: "sought" } & Sought)
  /** The batch was this one call, and nothing has been done. */
  | { type: "callAsked"; call: OutsideCall }
  /** The request is too long. `refusedTokens` is its size if a server said so, and `cause` is for when nothing fits. */
  | { type: "outOfRoom"; refusedTokens: number | null; cause: Text }
  /** The same step passed before, on the same inputs. */
  | { type: "recalled"; tree: TreeRef; summary: string; score: number; issues: Issue[] }
  | { type: "answered"; answer: Answer; transcript: TranscriptRef | null };

export type EffectEvent =
  /** Asks to begin, which the budget may refuse. `today` is what the whole installation has spent and reserved. */
  | {
      type: "effectStarted";
      effectId: number;
      worstCase: Spend;
      call?: CallCosts | undefined;
      today: { spent: Spend; reserved: Spend };
    }
  | {
      type: "effectFinished";
      effectId: number;
      result: Result;
      /** Null when nobody knows. */
      cost: Spend | null;
      /** The record of the model call, if this was one. */
      call: CallRef | null;
      /** Given with a worker's first turn. */
      cacheKey: string | null;
    }
  /** It was started, and whoever ran it is gone. */
  | { type: "effectLost"; effectId: number };

export type Event =
  | PersonEvent
  | EffectEvent
  | PullRequestSeen
  | { type: "woke" }
  | { type: "threadOpened"; thread: string }
  | { type: "threadLost"; cause: Text };

/** The core has no clock: time arrives with each event. */
export type Timed<T> = T & { atMs: number };
