import { isDeepStrictEqual as same } from "node:util";
import type { StandingApproval } from "../../../../src/core/schedule/state.js";
import { type Check, demand, type Sighting } from "./sighting.js";

/** Rule 1: a schedule is exactly what its card showed, and its approval covers one plan in each run, and no other. */
export function checkSchedules(standing: StandingApproval | undefined): Check {
  let used = false;

  function checkApproval({ click, event, before, after }: Sighting) {
    const subject = click?.choice.name.startsWith("approve") ? click.hold.subject : null;
    if (subject?.kind !== "plan" || !subject.schedule || !("by" in event))
      return demand(1, same(before.schedule, after.schedule), "a schedule was made without its approval");
    const { grant, plan, schedule, stages, stage } = subject;
    const made = after.schedule;
    demand(1, !standing, "a run made a schedule of its own");
    demand(1, stages.length === stage + 1, "a schedule has stages that its card did not show");
    demand(
      1,
      same(
        [made?.timing, made?.cap, made?.brief, made?.repository, made?.plan, made?.by],
        [schedule.timing, grant?.budget, grant?.brief, grant?.repository, plan, event.by.id],
      ),
      "a schedule differs from its card",
    );
    demand(1, after.phase.name === "ended", "approving a schedule started work");
  }

  return (sighting) => {
    checkApproval(sighting);
    for (const post of sighting.posts) {
      if (post.kind !== "closedHold" || post.closure.how !== "inAdvance") continue;
      const { subject } = post.hold;
      if (subject.kind !== "plan" || !subject.grant) continue;
      demand(1, standing && !used, "a brief was approved in advance by nobody");
      used = true;
      const { brief, plan, repository, by } = standing;
      const steps = (sighting.read(subject.plan) as typeof plan).steps;
      demand(
        1,
        same(
          [sighting.read(subject.grant.brief), steps, subject.grant.repository, post.closure.by],
          [{ ...brief, repository: repository ?? "" }, plan.steps, repository, by],
        ),
        "a run did what its schedule's card did not show",
      );
    }
  };
}

/** What was true when a schedule's timer was looked at, and what came of it. */
export interface Look {
  nowMs: number;
  /** The time that was run, if one was. */
  ranMs: number | null;
  /** By people's last word on it. */
  isWanted: boolean;
  hasOwnerAndChannel: boolean;
  /** Failed or unread runs in a row, since it was approved or resumed. */
  wasted: number;
}

/** Rule 1: each time is run at most once, and only while it is wanted. Rule 5: it does not go on for nobody. */
export function checkTimes(): (look: Look) => void {
  let latestMs = -Infinity;
  let lastRunAtMs: number | null = null;
  return ({ nowMs, ranMs, isWanted, hasOwnerAndChannel, wasted }) => {
    if (ranMs === null) return;
    demand(1, ranMs > latestMs, "a time was run twice");
    demand(1, ranMs <= nowMs, "a time was run early");
    demand(1, nowMs !== lastRunAtMs, "downtime was caught up on more than once");
    demand(1, isWanted, "a paused schedule ran");
    demand(1, hasOwnerAndChannel, "a schedule ran without its owner or its channel");
    demand(5, wasted < 3, "a schedule went on after three failed or unread runs");
    latestMs = ranMs;
    lastRunAtMs = nowMs;
  };
}
