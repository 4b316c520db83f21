import { sentence, type Text } from "../../text/sentence.js";
import type { PersonEvent } from "../events.js";
import type { AskedQuestion, SubjectOf, ThreadMessage } from "../hold.js";
import type { Answers } from "../jobs.js";
import { clip, type Decision, ignored, post, type Refusal, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { dropJobs, isUnderWay, need } from "../kernel/scheduling.js";
import { closeHold, holdsOf, mayDecide, openHold } from "../kernel/waiting.js";
import { resumeAfterGap } from "../step/draft.js";
import type { Step } from "../step/step.js";
import { stepById, type Task } from "../task.js";
import { constrain } from "./constraints.js";
import type { Question } from "./question.js";
import { checkEarlierWork } from "./recheck.js";
import { removeUnread } from "./unread.js";

type Discussion = SubjectOf<"questions">;
type Answered = Extract<AskedQuestion["state"], { status: "answered" }>;

const maxQuestions = 8;
export const maxSuggestions = 5;
const maxReplies = 200;

export function questionProblems(questions: Question[]): Text[] {
  return [
    (questions.length === 0 || questions.length > maxQuestions) &&
      sentence("rules.questionCount", { maxQuestions }),
    questions.some(({ text, assumption }) => text.trim() === "" || assumption.trim() === "") &&
      sentence("rules.incompleteQuestion"),
    questions.some(({ suggestions }) => suggestions.length > maxSuggestions) &&
      sentence("rules.suggestionCount", { maxSuggestions }),
  ].filter((problem) => problem !== false);
}

export function ask(d: Decision, questions: Question[], step: Step | null): void {
  const subject: Discussion = {
    kind: "questions",
    step: step && { id: step.id, title: step.title },
    questions: questions.map(({ text, suggestions, assumption }) => ({
      text,
      suggestions: suggestions.filter((suggestion) => suggestion.trim() !== ""),
      assumption,
      state: { status: "open" },
    })),
    replies: [],
    revision: 0,
    heard: 0,
    read: [],
  };
  openHold(d, subject, ["assume"]);
}

/** The replies under every open questions card. */
export function discussed(task: Task): ThreadMessage[] {
  return holdsOf(task, "questions").flatMap(({ subject }) => subject.replies);
}

/** A reply goes to every open discussion, since people do not say which they mean. */
export function addReply(d: Decision, message: ThreadMessage): Refusal | void {
  changeReply(d, message.id, message);
  for (const { subject } of holdsOf(d.task, "questions")) {
    if (subject.replies.some(({ id }) => id === message.id)) continue;
    if (subject.replies.length >= maxReplies) return { reason: "tooManyMessages" };
    subject.replies.push({ ...message });
    subject.revision += 1;
  }
}

/** Replaces a reply, or with null removes it, and opens again whatever rested on it. */
export function changeReply(d: Decision, messageId: string, message: ThreadMessage | null): void {
  for (const { subject } of holdsOf(d.task, "questions")) {
    if (!subject.replies.some(({ id }) => id === messageId)) continue;
    subject.replies = subject.replies.flatMap((reply) => (reply.id === messageId ? (message ?? []) : reply));
    subject.read = subject.read.filter((id) => id !== messageId);
    subject.revision += 1;
    for (const question of subject.questions) {
      const { state } = question;
      const restsOnIt =
        state.status === "disputed" || (state.status === "answered" && state.message === messageId);
      if (restsOnIt) question.state = { status: "open" };
    }
  }
}

/** It came with files, and none of them could be read. */
export function hasOnlyUnreadableFiles({ material }: Task, { files }: ThreadMessage): boolean {
  return files.length > 0 && files.every((id) => material?.unreadable.includes(id));
}

export function pickSuggestion(
  d: Decision,
  event: Extract<PersonEvent, { type: "suggestionPicked" }>,
): Refusal | void {
  const { holdId, by } = event;
  if (by.standing !== "member") return { reason: "notMember" };
  const hold = holdsOf(d.task, "questions").find(({ id }) => id === holdId);
  if (!hold) return { reason: "closed", holdId };
  const question = hold.subject.questions[event.question];
  const answer = question?.suggestions[event.suggestion];
  if (!question || answer === undefined)
    return { reason: "invalid", problems: [sentence("rules.answerNotOffered")] };

  const { state } = question;
  const decides = mayDecide(d.task, by);
  if (!decides && (state.status === "disputed" || (state.status === "answered" && state.decides))) {
    return { reason: "notDecider" };
  }
  if (!decides && state.status === "answered" && state.by !== by.id) {
    if (state.answer === answer) return ignored;
    return dispute(d, question, event.question + 1, `${state.answer} / ${answer}`);
  }
  question.state = { status: "answered", answer, by: by.id, decides, message: null };
}

function dispute(d: Decision, question: AskedQuestion, number: number, positions: string): void {
  const known = question.state.status === "disputed";
  question.state = { status: "disputed", positions: clip(positions, 1000) };
  if (!known) post(d, { kind: "dispute", decider: d.task.requester, question: number, positions });
}

export function heard(
  d: Decision,
  job: { holdId: number; revision: number },
  hearing: Answers["listen"],
): Fault | void {
  const { subject } = sure(
    holdsOf(d.task, "questions").find(({ id }) => id === job.holdId),
    "the discussion",
  );
  // The replies changed while they were being read, so they are read again.
  if (job.revision !== subject.revision) return;
  const verdicts = subject.questions.map((_, i) => hearing.questions.find(({ number }) => number === i + 1));
  if (verdicts.includes(undefined))
    return invalid([sentence("rules.questionsUnheard", { count: verdicts.length })]);
  const unfounded = hearing.questions.some(
    ({ status, answer, message }) =>
      status === "answered" && (answer.trim() === "" || !subject.replies[message - 1]),
  );
  if (unfounded) return invalid([sentence("rules.unfoundedAnswer")]);

  for (const [i, question] of subject.questions.entries()) {
    const verdict = sure(verdicts[i], "a verdict");
    const source = subject.replies[verdict.message - 1];
    if (source && hasOnlyUnreadableFiles(d.task, source)) continue;
    updateQuestion(d, question, verdict, source);
  }
  if (hearing.reply.trim() !== "")
    post(d, { kind: "reply", text: hearing.reply, citations: [], unreviewed: false });
  // The rest stays unread: a mention that asks for something else, and a decider's reply that is no answer.
  for (const [i, { id, mentionsTiller, onlyFiles }] of subject.replies.entries()) {
    const answers = subject.questions.some(
      ({ state }) => state.status === "answered" && state.message === id,
    );
    const dealtWith = ((mentionsTiller && !onlyFiles) || answers) && !hearing.otherRequests.includes(i + 1);
    if (subject.read.includes(id)) continue;
    if (dealtWith) removeUnread(d, id);
    else if (d.task.unread.some((message) => message.id === id)) d.task.reread = true;
  }
  subject.heard = subject.revision;
  subject.read = subject.replies.map(({ id }) => id);
}

function updateQuestion(
  d: Decision,
  question: AskedQuestion,
  { number, status, answer }: Answers["listen"]["questions"][number],
  source: ThreadMessage | undefined,
): void {
  const { state } = question;
  const clicked = state.status === "answered" && state.message === null;
  // Only a decider can settle a disagreement, or replace an answer that a decider clicked.
  const reserved = state.status === "disputed" || (clicked && state.decides);
  // One that a decider typed can be disputed or taken back, but only a decider can replace it.
  const isDeciders = state.status === "answered" && state.decides;
  if (status === "answered" && source && (source.decides || !(reserved || isDeciders))) {
    question.state = {
      status,
      answer: clip(answer, 3000),
      by: source.by,
      decides: source.decides,
      message: source.id,
    };
  } else if (status === "disputed" && !(clicked && state.decides)) {
    dispute(d, question, number, answer);
  } else if (status === "open" && !clicked && !reserved) {
    question.state = { status };
  }
}

export function advanceQuestions(d: Decision): void {
  for (const hold of holdsOf(d.task, "questions")) {
    const { subject } = hold;
    if (subject.heard !== subject.revision) {
      // Whether a file can be read is known only once the thread has been copied again.
      const hasNewFiles = subject.replies.some(
        ({ id, files }) => files.length > 0 && !subject.read.includes(id),
      );
      if (hasNewFiles && (d.task.reread || isUnderWay(d.task, "read"))) continue;
      need(d, { kind: "listen", holdId: hold.id, revision: subject.revision });
    } else if (subject.questions.every(({ state }) => state.status === "answered")) {
      closeHold(d, hold, { how: "done" });
      conclude(d, hold.id, subject, d.task.requester);
    }
  }
}

export function assume(d: Decision, holdId: number, subject: Discussion, by: string): void {
  // Someone who chooses the assumptions wants a plan now, so intake may ask no more questions.
  if (!subject.step) d.task.questionRounds = d.policy.limits.questionRounds;
  conclude(d, holdId, subject, by);
}

/** A change of course closes the questions cards, and what they were told so far must not go with them. */
export function keepAnswers(d: Decision): void {
  for (const { subject } of holdsOf(d.task, "questions")) {
    for (const { text, state } of subject.questions) {
      if (state.status === "answered") keepAnswer(d, subject, text, state);
    }
  }
}

/** Anyone may inform the work, but only a decider can change what a decider approved. */
function keepAnswer(d: Decision, { replies }: Discussion, about: string, given: Answered): void {
  const advisory = !given.decides && d.task.brief?.approved === true;
  const attached = replies.some(({ id, files }) => id === given.message && files.length > 0);
  const ref = constrain(d, { source: "answer", about, text: given.answer, by: given.by, advisory, attached });
  if (!advisory) checkEarlierWork(d, ref);
}

function conclude(d: Decision, holdId: number, subject: Discussion, decider: string): void {
  const { task } = d;
  const { questions, step } = subject;
  dropJobs(d, (job) => job.kind === "listen" && job.holdId === holdId);
  for (const { text: about, assumption, state } of questions) {
    if (state.status === "answered") keepAnswer(d, subject, about, state);
    else constrain(d, { source: "assumption", about, text: assumption, by: decider });
  }
  task.reread = true;
  if (step) resumeAfterGap(stepById(task, step.id));
  else task.phase = { name: "intake", mayBeQuick: task.brief === null && task.quickAnswer === null };
}
