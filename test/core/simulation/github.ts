import type { Event, Result } from "../../../src/core/events.js";
import type { Hold } from "../../../src/core/hold.js";
import { type Effect, nameToSeek } from "../../../src/core/kernel/effect.js";
import type { Task } from "../../../src/core/task.js";
import * as sample from "../github-samples.js";
import { answer, brief, goodResult, requester } from "../samples.js";
import type { Dice } from "./dice.js";

/** Whatever a name may turn out to mean, and a branch that may have moved or gone into conflict. */
export function randomOnGitHub(dice: Dice, task: Task, effect: Effect): Result {
  const { job, id } = effect;
  if (job.kind === "act" && job.action.command === null && job.action.tree !== null && dice.chance(0.25))
    return sample.moved;
  if (job.kind === "prepare" && dice.chance(0.3)) return sample.prepared(task, ["a.js"]);
  if (job.kind !== "locate" || dice.chance(task.git.following ? 0.85 : 0.3)) return goodResult(task, effect);
  const open = sample.pullRequestAt(`commit-${id}`);
  const place = dice.pick([
    null,
    open,
    sample.forkAt(`fork-${id}`),
    sample.forkAt(`fork-${id}`),
    { ...open, branch: { name: "release", isProtected: true, isBase: false } },
    { ...open, pullRequest: null },
    { ...open, branch: null, pullRequest: null },
    { ...open, branch: null, pullRequest: { ...open.pullRequest!, state: dice.pick(["closed", "merged"]) } },
  ]);
  return answer("locate", { place, similar: [], failures: [] });
}

export function randomSought(dice: Dice, effect: Effect): Result {
  const found = [sample.pullRequestAt("head"), sample.forkAt(`fork-${effect.id}`)];
  return dice.pick([
    ...found.map((place) => sample.sought(nameToSeek(effect)!, place)),
    sample.notFound(dice.pick(["app", null])),
  ]);
}

export function randomPoll(dice: Dice, task: Task): Event {
  const feedback = dice.several(1, 2, () => {
    const id = `${dice.between(1, 30)}`;
    return dice.chance(0.7) ? sample.comment(id) : sample.failure(id, { failsOnBase: dice.chance(0.3) });
  });
  const rest = dice.pick([{}, {}, {}, {}, {}, {}, { head: "a teammate's" }, { state: "merged" as const }]);
  return sample.poll(task, feedback, rest);
}

/** Work that goes well, so that a task gets as far as pushing, feedback and further rounds. */
export function smoothResult(dice: Dice, task: Task, effect: Effect): Result {
  if (effect.job.kind !== "intake" || effect.loop.tools) return randomOnGitHub(dice, task, effect);
  const startFrom = dice.pick(["", "", "feature"]);
  const code = brief(["build"], {
    result: "code",
    repository: "app",
    startFrom,
    actions: dice.some(["deploy"], 0.2),
  });
  return answer("intake", { decision: { kind: "brief", brief: code } });
}

/** The click that lets the most happen outside, if the card has one. */
export function eagerClick({ id, choices }: Hold): Event | null {
  const name = (["acceptAndPush", "acceptAndOpen", "approveAll"] as const).find((one) =>
    choices.includes(one),
  );
  return name ? { type: "holdSettled", holdId: id, choice: { name }, by: requester } : null;
}
