import type { ThreadMessage } from "../../../../src/core/hold.js";
import type { Person } from "../../../../src/core/kernel/person.js";
import type { StageSummary } from "../../../../src/core/plan/stage.js";
import type { Task } from "../../../../src/core/task.js";
import type { Event } from "../../../../src/core/events.js";
import { type Check, demand, isLive, type Sighting } from "./sighting.js";

const decides = (task: Task, by: Person | null) =>
  by?.standing === "member" && (by.approver || by.id === task.requester);
const discussed = (task: Task) =>
  task.holds.flatMap(({ subject }) => (subject.kind === "questions" ? subject.replies : []));
const isUpload = ({ files, onlyFiles, text }: Extract<Event, { type: "said" }>) =>
  files.length > 0 && (onlyFiles || text === "");
const isApproval = (name: string) => /^(approve|accept)/.test(name);

/** What a decider wrote in an open task's thread, if that is what this event is. */
function decidersWords(task: Task, event: Event): { id: string; text: string } | null {
  if (event.type !== "said" && event.type !== "messageChanged") return null;
  const binds = decides(task, event.type === "said" ? event.by : event.author) && task.phase.name !== "ended";
  const wrote = event.text || (event.type === "said" && isUpload(event));
  return binds && wrote ? { id: event.messageId, text: event.text ?? "" } : null;
}

/** Rule 7, for an event that the core passed over in silence. Only a repeat may be. */
export function checkIgnored(task: Task, event: Event): void {
  const words = decidersWords(task, event);
  const addsMention = event.type === "said" && event.mentionsTiller;
  const held = [...task.unread, ...discussed(task)].filter(({ id }) => id === words?.id);
  const isRepeat = event.type === "said" && held.some(({ mentionsTiller }) => mentionsTiller || !addsMention);
  demand(7, !words || isRepeat, "a decider's words were ignored");
}

/** Rule 7: nothing that a decider writes goes unread, and a click that approves waits for it. */
export function checkReading(): Check {
  /** The text of each message that is yet to be read, by its id. */
  const owed = new Map<string, string>();
  /** The messages that each running call was given. */
  const given = new Map<number, ThreadMessage[]>();
  /** By hold: what was owed when its click was held back, and whether the thread was told that it cannot be read. */
  const waiting = new Map<number, { behind: string[]; warned: boolean; overtaken: boolean }>();

  /** The files of each owed message that has no words. */
  const uploads = new Map<string, string[]>();
  let fileNames: Record<string, string> = {};

  /** No model reads an upload. Once there is a brief, each readable file must be named in a change. */
  function wasTakenUp({ before, posts }: Sighting, files: string[]): boolean {
    const changes = posts.flatMap((post) => (post.kind === "steered" ? post.constraint : [])).join();
    return !before.brief || files.every((id) => changes.includes(fileNames[id] ?? ""));
  }

  function noteCall({ started, before }: Sighting) {
    const job = started?.job;
    if (!started || !job) return;
    if (job.kind === "mention") given.set(started.id, before.unread.slice(0, 1));
    if (job.kind === "replies") given.set(started.id, before.unread.slice(0, job.count));
    const subject = job.kind === "listen" && before.holds.find(({ id }) => id === job.holdId)?.subject;
    if (subject && subject.kind === "questions") given.set(started.id, subject.replies);
  }

  function wasRead({ ended, answer, read }: Sighting, id: string): boolean {
    const messages = (answer && ended && given.get(ended.id)) || [];
    const at = messages.findIndex((message) => message.id === id && read(message.text) === owed.get(id));
    if (at < 0 || answer?.job !== "listen") return at >= 0;
    // The listener looks only for answers, so a plain reply that is none has not been read for changes.
    return messages[at]!.mentionsTiller || answer.value.questions.some(({ message }) => message === at + 1);
  }

  function checkMessages(sighting: Sighting) {
    const { event, before, after, cancelled, read, answer } = sighting;
    if (answer?.job === "read" && answer.value.material !== before.material?.ref)
      fileNames = answer.value.names ?? {};
    if (cancelled) owed.clear();
    if ("messageId" in event) {
      owed.delete(event.messageId);
      uploads.delete(event.messageId);
      if (event.type === "said" && isUpload(event)) uploads.set(event.messageId, event.files);
      for (const click of waiting.values()) click.overtaken = true;
    }
    const words = decidersWords(before, event);
    if (words) owed.set(words.id, words.text);
    for (const [id, text] of owed) {
      if (after.unread.some((message) => message.id === id && read(message.text) === text)) continue;
      const files = uploads.get(id);
      const taken = wasRead(sighting, id) || (files && wasTakenUp(sighting, files));
      demand(7, taken, "a decider's words were dropped unread");
      owed.delete(id);
    }
    demand(7, owed.size === 0 || after.effects.some(isLive), "nothing is going to read a decider's words");
    const costs = after.unread.some((message) => !message.decides && !message.mentionsTiller);
    demand(7, !costs, "a bystander's talk is to be paid for");
  }

  function checkClicks({ click, heldClick, released, posts, after }: Sighting) {
    if (heldClick) {
      const earlier = waiting.get(heldClick.hold.id);
      demand(7, isApproval(heldClick.choice.name), "a click that approves nothing had to wait");
      demand(7, !earlier?.warned || earlier.overtaken, "a second click did not go ahead");
      waiting.set(heldClick.hold.id, { behind: [...owed.keys()], warned: false, overtaken: false });
    }
    for (const post of posts) if (post.kind === "repliesUnread") waiting.get(post.holdId)!.warned = true;
    if (click && isApproval(click.choice.name)) {
      const earlier = waiting.get(click.hold.id);
      const unread = released
        ? earlier!.behind.some((id) => owed.has(id))
        : owed.size > 0 && !earlier?.warned;
      demand(7, !unread, "an approval overtook the replies before it");
    }
    const failed = after.holds.some(
      ({ subject }) =>
        subject.kind === "fault" && ["read", "listen", "mention", "replies"].includes(subject.job.kind),
    );
    for (const { id } of failed ? after.holds : []) {
      const held = waiting.get(id);
      const stuck = held && !held.overtaken && held.behind.some((message) => owed.has(message));
      demand(7, !stuck || held.warned, "a click waits for replies that cannot be read, and nobody is told");
    }
  }

  return (sighting) => {
    noteCall(sighting);
    checkMessages(sighting);
    checkClicks(sighting);
  };
}

/** Rule 7: a change that Tiller acknowledges reaches the result, and only a decider's words change the brief. */
export function checkChanges(): Check {
  /** Effects with lower ids began before the last change. */
  let changedAt = 0;
  let mustRecheck = false;
  /** Slight conflicts that no gate has listed yet. */
  let unlisted: string[] = [];
  let unreadable: (string | undefined)[] = [];

  function checkAnswers({ posts, before, after, filed, answer }: Sighting) {
    if (answer?.job === "read" && answer.value.material !== before.material?.ref)
      unreadable = answer.value.unreadable.map(({ id }) => id);
    const closed = posts.flatMap((post) => (post.kind === "closedHold" ? [post] : []));
    for (const { hold, closure } of closed) {
      if (hold.subject.kind !== "questions" || !["done", "settled"].includes(closure.how)) continue;
      const byTeammate = hold.subject.questions.some(
        ({ state }) => state.status === "answered" && !state.decides,
      );
      const advisory = filed.some((blob) => (blob as { advisory?: boolean }).advisory);
      demand(
        7,
        !byTeammate || !before.brief?.approved || advisory,
        "a teammate's answer overrides the brief",
      );
    }
    if (answer?.job !== "listen") return;
    for (const { id, subject } of [...after.holds, ...closed.map(({ hold }) => hold)]) {
      const was = before.holds.find((hold) => hold.id === id)?.subject;
      if (subject.kind !== "questions" || was?.kind !== "questions") continue;
      for (const [i, { state }] of subject.questions.entries()) {
        if (state.status !== "answered" || was.questions[i]?.state.status === "answered") continue;
        const files = subject.replies.find((reply) => reply.id === state.message)?.files ?? [];
        const empty = files.length > 0 && files.every((file) => unreadable.includes(file));
        demand(7, !empty, "an unreadable file was taken as an answer");
      }
    }
  }

  function checkSlightConflicts({ answer, filed, click, cancelled }: Sighting) {
    if (cancelled || click?.choice.name === "sendBack") unlisted = [];
    if (answer?.job === "recheck")
      unlisted = answer.value.risks
        .filter(({ severity }) => severity === "low")
        .map(({ problem }) => problem);
    const gate = filed.find((blob) => "failures" in Object(blob) && "risks" in Object(blob)) as
      | StageSummary
      | undefined;
    if (!gate) return;
    const listed = unlisted.every((problem) => gate.risks.some((risk) => risk.problem === problem));
    demand(7, listed, "a slight conflict with a change is shown to nobody");
    unlisted = [];
  }

  return (sighting) => {
    const { posts, before, after, answer, ended, facts } = sighting;
    checkAnswers(sighting);
    if (answer?.job === "review" || answer?.job === "recheck")
      demand(7, ended!.id >= changedAt, "work was judged without a change that had been acknowledged");
    if (answer?.job === "recheck") mustRecheck = false;
    checkSlightConflicts(sighting);
    if (answer?.job === "recheck" && answer.value.risks.some(({ severity }) => severity === "high"))
      demand(7, after.recheck?.conflicts, "work that goes against a change was let through");
    if (posts.some(({ kind }) => kind === "steered") && before.phase.name === "staged") {
      changedAt = before.nextId;
      mustRecheck ||= before.stage!.steps.some(({ state }) => state.phase === "passed");
    }
    const opened = facts.flatMap((fact) => (fact.type === "holdOpened" ? fact.kind : []));
    const offered = opened.includes("greenGate") || opened.includes("result");
    demand(7, !offered || !mustRecheck, "work that predates a change was not checked against it");
    demand(7, !opened.includes("greenGate") || !after.recheck?.conflicts, "a gate is green against a change");
  };
}
