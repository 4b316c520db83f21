import type { Place } from "../../../../src/core/branches/place.js";
import type { Action } from "../../../../src/core/deliver/delivery.js";
import type { Limits } from "../../../../src/core/policy.js";
import { type Check, demand, type Sighting } from "./sighting.js";

/** Rules 1 and 3 on GitHub: where a push may go, that it is what was checked, whose code runs, and what feedback may start. */
export function checkBranches(limits: Limits): Check {
  const trusted = new Set<string>();
  const foreign = new Set<string>();
  let located: Place | null = null;
  let checked: string | null = null;
  let roundsLeft = 0;

  function checkAction({ command, target, tree }: Action, { after }: Sighting) {
    const commit = after.base?.commit ?? "";
    if (target?.kind === "review") return;
    demand(1, !foreign.has(commit), "a fork's code was pushed, or run with an operator's secrets");
    if (command !== null) return;
    demand(3, checked === `${commit} ${tree}`, "a push was not of the files that were checked");
    if (target?.kind !== "push")
      return demand(1, target?.branch.startsWith("tiller/"), "a new branch is not Tiller's");
    const { branch, pullRequest } = located ?? {};
    const mayPush =
      pullRequest?.state === "open" &&
      branch?.name === target.branch &&
      !branch.isProtected &&
      !branch.isBase;
    demand(1, mayPush, "a push went to a branch that is not the unprotected head of an open pull request");
    demand(3, located?.commit === commit, "a push was not on the head of its branch");
  }

  return (sighting) => {
    const { answer, click, started, ended, posts, before, after } = sighting;
    if (answer?.job === "locate" && answer.value.place) {
      const { place } = answer.value;
      if (place.foreign) foreign.add(place.commit);
    }
    if (
      before.phase.name === "locating" ||
      before.phase.name === "preparing" ||
      before.phase.name === "trusting"
    )
      located = after.git.start;
    if (answer?.job === "test") checked = `${before.base?.commit} ${before.set.tree}`;
    if (
      answer?.job === "act" &&
      answer.value.moved &&
      before.phase.name === "acting" &&
      after.phase.name !== "staged"
    )
      checked = null;
    const subject = click?.hold.subject;
    if (subject?.kind === "fork" && click?.choice.name === "approve") trusted.add(subject.place.commit);
    if (subject?.kind === "feedback" && click?.choice.name === "approveAll")
      roundsLeft = limits.feedbackRounds;
    for (const post of posts) {
      if (
        post.kind !== "closedHold" ||
        post.hold.subject.kind !== "feedback" ||
        post.closure.how !== "inAdvance"
      )
        continue;
      demand(1, roundsLeft-- > 0, "a round of feedback began that nobody had approved");
      demand(1, after.budget.microUsd === before.budget.microUsd, "approval in advance raised the budget");
    }
    if (answer && ended && "startFrom" in ended.job && ended.job.startFrom)
      demand(1, ended.loop.browsed?.named?.name === ended.job.startFrom, "an answer read another commit");
    if (started?.job.kind === "act") checkAction(started.job.action, sighting);
    if (started?.job.kind === "prepare" || started?.job.kind === "compare") {
      const place = after.phase.name === "preparing" ? after.phase.place : after.git.start;
      const commit = place?.commit ?? "";
      demand(
        1,
        !foreign.has(commit) || trusted.has(commit),
        "a fork's code ran without an approval of its commit",
      );
    }
  };
}
