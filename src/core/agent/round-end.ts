import type { TestReason } from "../evidence/expectations.js";
import type { Question } from "../thread/question.js";

/** How a worker ends its round: it hands in its files, or asks what it cannot find out. */
export type RoundEnd =
  { kind: "finished"; summary: string; tests?: TestReason[] } | { kind: "gap"; question: Question };
