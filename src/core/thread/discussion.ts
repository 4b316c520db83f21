import { sentence, type Text } from "../../text/sentence.js";
import type { PersonEvent } from "../events.js";
import type { AskedQuestion, SubjectOf, ThreadMessage } from "../hold.js";
import type { Answers } from "../jobs.js";
import { clip, type Decision, ignored, post, type Refusal, storeBlob, sure } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { dropJobs, need } from "../kernel/scheduling.js";
import { closeHold, holdsOf, mayDecide, openHold } from "../kernel/waiting.js";
import { resumeAfterGap } from "../step/draft.js";
import type { Step } from "../step/step.js";
import { stepById } from "../task.js";
import { constrain } from "./constraints.js";
import type { Question } from "./question.js";

type Discussion = SubjectOf<"questions">;
type Answered = Extract<AskedQuestion["state"], { status: "answered" }>;

const maxQuestions = 8;
const maxSuggestions = 5;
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

/** A reply goes to every open discussion, since people do not say which they mean. */
export function addReply({ task }: Decision, message: ThreadMessage): Refusal | void {
  for (const { subject } of holdsOf(task, "questions")) {
    if (subject.replies.some(({ id }) => id === message.id)) return ignored;
    if (subject.replies.length >= maxReplies) return { reason: "tooManyMessages" };
    subject.replies.push(message);
    subject.revision += 1;
  }
}

export function changeReply(
  d: Decision,
  event: Extract<PersonEvent, { type: "messageChanged" }>,
): Refusal | void {
  const { messageId, text } = event;
  const affected = holdsOf(d.task, "questions").filter(({ subject }) =>
    subject.replies.some(({ id }) => id === messageId),
  );
  if (affected.length === 0) return ignored;
  const ref = text === null ? null : storeBlob(d, text);
  for (const { subject } of affected) {
    subject.replies = subject.replies.flatMap((reply) => {
      if (reply.id !== messageId) return [reply];
      return ref === null ? [] : [{ ...reply, text: ref }];
    });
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
    updateQuestion(d, question, verdict, subject.replies[verdict.message - 1]);
  }
  if (hearing.reply.trim() !== "") post(d, { kind: "reply", text: hearing.reply });
  for (const [i, message] of subject.replies.entries()) {
    if (hearing.otherRequests.includes(i + 1) && !subject.read.includes(message.id)) passOn(d, message);
  }
  subject.heard = subject.revision;
  subject.read = subject.replies.map(({ id }) => id);
}

/** A mention that was not about the questions is read like any other, once. */
function passOn({ task }: Decision, message: ThreadMessage): void {
  if (!message.mentionsTiller) return;
  task.mentions.push({ ...message });
  for (const { subject } of holdsOf(task, "questions")) {
    subject.replies = subject.replies.map((reply) =>
      reply.id === message.id ? { ...reply, mentionsTiller: false } : reply,
    );
  }
}

function updateQuestion(
  d: Decision,
  question: AskedQuestion,
  { number, status, answer }: Answers["listen"]["questions"][number],
  source: ThreadMessage | undefined,
): void {
  const { state } = question;
  const clicked = state.status === "answered" && state.message === null;
  // A disagreement, and a decider's own click, give way only to a decider.
  const reserved = state.status === "disputed" || (clicked && state.decides);
  if (status === "answered" && source && (source.decides || !reserved)) {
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
      need(d, { kind: "listen", holdId: hold.id, revision: subject.revision });
    } else if (subject.questions.every(({ state }) => state.status === "answered")) {
      closeHold(d, hold, { how: "done" });
      conclude(d, hold.id, subject, d.task.requester);
    }
  }
}

export function assume(d: Decision, holdId: number, subject: Discussion, by: string): void {
  // Whoever ends the wait wants a plan, not another round.
  if (!subject.step) d.task.questionRounds = d.policy.limits.questionRounds;
  for (const message of subject.replies) if (!subject.read.includes(message.id)) passOn(d, message);
  conclude(d, holdId, subject, by);
}

function conclude(d: Decision, holdId: number, { questions, step }: Discussion, decider: string): void {
  const { task } = d;
  dropJobs(d, (job) => job.kind === "listen" && job.holdId === holdId);
  for (const { text: about, assumption, state } of questions) {
    const given: Answered | null = state.status === "answered" ? state : null;
    if (given) constrain(d, { source: "answer", about, text: given.answer, by: given.by });
    else constrain(d, { source: "assumption", about, text: assumption, by: decider });
  }
  task.reread = true;
  if (step) resumeAfterGap(stepById(task, step.id));
  else task.phase = { name: "intake", mayBeQuick: task.brief === null && task.quickAnswer === null };
}
