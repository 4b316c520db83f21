import type { Event, Result } from "../../../src/core/events.js";
import type { Effect } from "../../../src/core/kernel/effect.js";
import type { Task } from "../../../src/core/task.js";
import * as sample from "../github-samples.js";
import { answer, goodResult } from "../samples.js";
import type { Dice } from "./dice.js";

/** Whatever a name may turn out to mean, and a branch that may have moved or gone into conflict. */
export function randomOnGitHub(dice: Dice, task: Task, effect: Effect): Result {
  const { job, id } = effect;
  if (job.kind === "act" && job.action.command === null && job.action.tree !== null && dice.chance(0.25))
    return sample.moved;
  if (job.kind === "prepare" && dice.chance(0.3)) return sample.prepared(task, ["a.js"]);
  if (job.kind !== "locate" || dice.chance(0.4)) return goodResult(task, effect);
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

export function randomPoll(dice: Dice, task: Task): Event {
  const feedback = dice.several(1, 2, () => {
    const id = `${dice.between(1, 30)}`;
    return dice.chance(0.7) ? sample.comment(id) : sample.failure(id, { failsOnBase: dice.chance(0.3) });
  });
  const rest = dice.pick([{}, {}, {}, {}, {}, {}, { head: "a teammate's" }, { state: "merged" as const }]);
  return sample.poll(task, feedback, rest);
}
