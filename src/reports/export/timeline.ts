import type { Fact } from "../../core/facts.js";
import type { ChoiceName, Closure, Hold, Subject } from "../../core/hold.js";
import { Post, postRef } from "../../core/post.js";
import { Constraint } from "../../core/thread/constraints.js";
import type { TrailEntry } from "../../runtime/trail.js";
import type { Blobs } from "../../store/blobs.js";
import { say } from "../../text/sentence.js";

export interface Moment {
  atMs: number;
  /** The person whose decision it was. */
  by: string | null;
  what: string;
  detail: string;
}

const subjects: Record<Subject["kind"], string> = {
  questions: "Questions",
  repository: "Choice of repository",
  fork: "Code from a fork",
  feedback: "Feedback on the pull request",
  plan: "Plan",
  risky: "Risky step",
  call: "Outside call",
  fault: "Fault",
  budget: "Budget",
  limit: "Limit",
  noPlan: "No plan",
  diagnosis: "Stuck step",
  greenGate: "Green gate",
  redGate: "Red gate",
  result: "Result",
  action: "Action",
  quick: "Quick answer",
};

const choices: Record<ChoiceName, string> = {
  assume: "used the assumptions",
  approve: "approved",
  approveAll: "approved, with all later stages",
  skip: "skipped",
  retry: "retried",
  continue: "continued",
  acceptBest: "accepted the best version",
  replan: "asked for a new plan",
  accept: "accepted",
  acceptAnyway: "accepted, despite what was not shown",
  acceptAndPush: "accepted, with a push",
  acceptAndOpen: "accepted, with a pull request",
  redo: "asked for a full task",
  cancel: "cancelled",
  reject: "rejected",
  guide: "retried with guidance",
  overrule: "overruled",
  requestChanges: "requested changes",
  sendBack: "sent back",
  edit: "edited",
  pick: "picked",
};

const events: Record<string, string> = {
  requested: "Started the task",
  paused: "Paused the task",
  resumed: "Resumed the task",
  cancelled: "Cancelled the task",
  handedOver: "Handed the task over",
  threadLost: "The thread was lost",
  effectLost: "Work was interrupted",
};

type Description = Omit<Moment, "atMs">;

const happened = (what: string, detail = ""): Description => ({ by: null, what, detail });

/** `closed` has the holds that are no longer in the task's record. */
export async function timelineOf(
  blobs: Blobs,
  trail: TrailEntry[],
): Promise<{ moments: Moment[]; closed: Hold[] }> {
  const moments: Moment[] = [];
  const closed: Hold[] = [];
  for (const { atMs, type, by, detail, facts } of trail) {
    const what = events[type];
    if (what) moments.push({ atMs, by, what, detail });
    for (const fact of facts) {
      const post = fact.type === "posted" ? await blobs.read(postRef(fact.postId), Post) : null;
      if (post?.kind === "closedHold") closed.push(post.hold);
      const said = post ? ofPost(post) : await ofFact(blobs, fact);
      if (said) moments.push({ atMs, ...said });
    }
  }
  return { moments, closed };
}

async function ofFact(blobs: Blobs, fact: Fact): Promise<Description | null> {
  switch (fact.type) {
    case "holdOpened":
      return happened(
        `${subjects[fact.kind as Subject["kind"]]} posted`,
        fact.waitedOn ? "waiting for a person" : "",
      );
    case "constrained": {
      const { source, about, text, by } = await blobs.read(fact.constraint, Constraint);
      if (source === "assumption") return happened("Assumed", `${about} → ${text}`);
      return source === "answer" ? { by, what: "Answered", detail: `${about} → ${text}` } : null;
    }
    case "roundEnded":
      return fact.failedAt && happened(`Round failed ${fact.failedAt}`, fact.title);
    case "stepStuck":
      return happened("Step stuck", fact.title);
    case "stepPassed":
      return happened(fact.how === "reviewed" ? "Step passed" : `Step ${fact.how}`, fact.title);
    case "stageClosed":
      return happened("Stage closed", fact.stage);
    case "taskEnded":
      return happened(`Task ${fact.ending}`);
    default:
      return null;
  }
}

function ofPost(post: Post): Description | null {
  switch (post.kind) {
    case "closedHold":
      return ofClosure(post.hold.subject, post.closure);
    case "steered":
      return { by: post.by, what: "Asked for a change", detail: post.constraint };
    case "proposal":
      return happened(`${post.by} proposed a change`, post.constraint);
    case "growth":
      return happened("Steps added", post.reason);
    case "acted":
      return happened(`Action ${post.action.name}: ${post.outcome}`, `${say(post.detail)} ${post.url ?? ""}`);
    case "called":
      return happened(
        `Call of ${post.call.tool} (${post.call.connection}): ${post.outcome}`,
        post.cause === null ? "" : say(post.cause),
      );
    case "reply":
      return happened("Tiller replied", post.text);
    case "outage":
      return happened("A model was not answering", say(post.cause));
    case "expired":
      return happened("Paused, since nobody decided");
    default:
      return null;
  }
}

function ofClosure(subject: Subject, closure: Closure): Description | null {
  const name =
    subject.kind === "plan"
      ? `Plan ${subject.version} for ${subject.stages[subject.stage]}`
      : subjects[subject.kind];
  if (closure.how === "inAdvance")
    return { by: closure.by, what: `${name}: approved in advance`, detail: "" };
  if (closure.how !== "settled")
    return subject.kind === "fault" ? happened("Fault left open", say(subject.cause)) : null;
  return {
    by: closure.by,
    what: `${name}: ${choices[closure.choice]}`,
    detail: closure.detail || aboutOf(subject),
  };
}

function aboutOf(subject: Subject): string {
  if (subject.kind === "fault") return say(subject.cause);
  if (subject.kind === "action") return subject.action.command ?? subject.action.name;
  if (subject.kind === "diagnosis") return subject.title;
  return subject.kind === "risky" || subject.kind === "call" ? subject.step : "";
}
