import type { Outcome } from "../../../../src/core/decide.js";
import type { Event, Timed } from "../../../../src/core/events.js";
import type { Hold } from "../../../../src/core/hold.js";
import type { Policy } from "../../../../src/core/policy.js";
import type { Post } from "../../../../src/core/post.js";
import type { StandingApproval } from "../../../../src/core/schedule/state.js";
import type { Task } from "../../../../src/core/task.js";
import { checkApprovals, type StepBook } from "./approvals.js";
import { checkBounds } from "./bounds.js";
import { checkBranches } from "./branches.js";
import { checkCalls } from "./calls.js";
import { checkCancel } from "./cancel.js";
import { checkGates } from "./gates.js";
import { checkGrants } from "./grants.js";
import { checkReach } from "./reach.js";
import { checkResults } from "./results.js";
import { checkHolds } from "./holds.js";
import { checkSchedules } from "./schedules.js";
import { isLive, type Sighting } from "./sighting.js";
import { checkSpend } from "./spend.js";
import { checkChanges, checkIgnored, checkReading } from "./talk.js";

type Taken = Extract<Outcome, { ok: true }>;

/**
 * Watches one task for a breach of the rules that are always true. This folder imports only
 * types from the core, and keeps its own books, so that a mistake in a rule cannot excuse itself.
 */
export function watch(created: Taken, policy: Policy, standing?: StandingApproval) {
  const blobs = new Map(created.blobs.map(({ ref, value }) => [ref, value]));
  const shown = new Map<number, Hold>();
  const heldClicks = new Map<number, Timed<Event>>();
  const steps: StepBook = new Map();
  const { limits } = policy;
  const checks = [
    checkHolds(created.task.requester),
    checkCancel(),
    checkSchedules(standing),
    checkApprovals(steps, limits),
    checkGrants(),
    checkCalls(steps),
    checkGates(steps),
    checkResults(),
    checkSpend(limits, standing?.cap),
    checkBounds(limits),
    checkReading(),
    checkChanges(),
    checkBranches(limits),
    checkReach(created.task.channel),
  ];
  const read = (ref: string) => blobs.get(ref);

  function see(before: Task, sent: Timed<Event>, outcome: Taken, policyNow = policy): Sighting {
    const { task: after, facts } = outcome;
    for (const { ref, value } of outcome.blobs) {
      if (blobs.has(ref)) throw new Error(`The blob ${ref} was filed twice.`);
      blobs.set(ref, value);
    }
    const posts = outcome.blobs.filter(({ ref }) => ref[0] === "p").map(({ value }) => value as Post);
    const settled = posts.find((post) => post.kind === "closedHold" && post.closure.how === "settled");
    // A click that had to wait is judged, once it takes effect, as if it were made now.
    const released =
      sent.type === "woke" && settled?.kind === "closedHold" && heldClicks.get(settled.hold.id);
    const event = released || sent;
    const hold = event.type === "holdSettled" ? shown.get(event.holdId) : undefined;
    const clicked = hold && event.type === "holdSettled" ? { hold, choice: event.choice } : null;
    const heldClick = after.holds.some(({ id }) => id === hold?.id) ? clicked : null;
    const click = heldClick ? null : clicked;
    if (heldClick) heldClicks.set(heldClick.hold.id, event);
    for (const open of after.holds) if (!shown.has(open.id)) shown.set(open.id, open);
    const effectIn = (task: Task) =>
      task.effects.find(({ id }) => "effectId" in event && id === event.effectId);
    const begun = event.type === "effectStarted" ? effectIn(after) : undefined;
    const over =
      event.type === "effectFinished" || event.type === "effectLost" ? effectIn(before) : undefined;
    const ended = over && isLive(over) ? over : null;
    const choice = click?.choice.name;
    const sighting: Sighting = {
      event,
      policy: policyNow,
      before,
      after,
      facts,
      posts,
      filed: outcome.blobs.map(({ value }) => value),
      read,
      click,
      heldClick,
      released: event !== sent,
      started: begun?.state.phase === "running" ? begun : null,
      ended,
      answer:
        ended && event.type === "effectFinished" && event.result.type === "answered"
          ? event.result.answer
          : null,
      changedCourse:
        choice === "sendBack" ||
        choice === "replan" ||
        posts.some((post) => post.kind === "steered" && post.alters !== "nothing"),
      editRequested: choice === "requestChanges" && !posts.some(({ kind }) => kind === "steered"),
      cancelled: event.type === "cancelled" || choice === "cancel",
    };
    for (const check of checks) check(sighting);
    return sighting;
  }
  return { see, seeIgnored: checkIgnored, read };
}
