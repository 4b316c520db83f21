import { sentence } from "../../text/sentence.js";
import { endTask } from "../control.js";
import type { CitedText } from "../evidence/citation.js";
import type { SubjectOf, ThreadMessage } from "../hold.js";
import { type Decision, post, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import type { Ref } from "../kernel/ref.js";
import { invalid } from "../kernel/retries.js";
import { carryOn, newLoop } from "../kernel/scheduling.js";
import { closeHold, holdsOf, openHold } from "../kernel/waiting.js";
import type { Browsed } from "../browsed.js";
import { startingFrom } from "./named-commit.js";

/** How many earlier questions and answers the next one is given. */
export const maxExchanges = 6;

/** Ends a request that needs no task. An answer changes and delivers nothing, so nobody approves it. */
export function answerRequest(d: Decision, answer: CitedText, browsed: Browsed | null): Fault | void {
  const { task } = d;
  if (answer.text.trim() === "") return invalid([sentence("rules.emptyAnswer")]);
  task.quickAnswer = remember(d, sure(task.requests.at(-1), "a request"), answer);
  offerRedo(d, task.quickAnswer, answer, null, browsed);
  endTask(d, "answered");
}

/** Hands on a mention whose answer takes reading or computing. It runs beside the task, and holds up nothing. */
export function lookUp(d: Decision, { text, by }: ThreadMessage, name: string): void {
  carryOn(d, { kind: "answer", question: text, by, startFrom: startingFrom(d, name) }, newLoop);
}

/** Answers a question that was asked by mention. */
export function replyTo(
  d: Decision,
  question: Ref<string>,
  answer: CitedText,
  fetched: Browsed | null,
): Fault | void {
  const { phase, base } = d.task;
  // Once the task has a base, a question that names no commit is answered from that.
  const browsed = fetched?.named || !base ? fetched : null;
  if (answer.text.trim() === "") return invalid([sentence("rules.emptyAnswer")]);
  const ref = remember(d, question, answer);
  if (phase.name === "ended" && phase.ending === "answered") offerRedo(d, ref, answer, question, browsed);
  else post(d, { kind: "reply", ...answer, unreviewed: true, ...(browsed && { browsed }) });
}

function remember(d: Decision, question: Ref<string>, { text }: CitedText): Ref<string> {
  const answer = storeBlob(d, text);
  d.task.exchanges = [...d.task.exchanges, { question, answer }].slice(-maxExchanges);
  return answer;
}

/** A thread has one task, so only its newest answer can become one. */
function offerRedo(
  d: Decision,
  answer: Ref<string>,
  cited: CitedText,
  question: Ref<string> | null,
  browsed: Browsed | null,
): void {
  if (browsed)
    d.task.answeredAt = browsed.named
      ? { repository: browsed.repository, startFrom: browsed.named.name }
      : null;
  for (const hold of holdsOf(d.task, "quick")) closeHold(d, hold, { how: "done" });
  const citations = cited.citations.length > 0 ? storeBlob(d, cited.citations) : null;
  openHold(d, { kind: "quick", answer, citations, question, ...(browsed && { browsed }) }, ["redo"]);
}

export function redoInFull({ task }: Decision, { question }: SubjectOf<"quick">): void {
  if (question !== null) task.requests.push(question);
  task.phase = { name: "intake", mayBeQuick: false };
}
