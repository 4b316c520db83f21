import { type Check, changesOutside, demand, isLive } from "./sighting.js";

/** Rule 6: after a cancel nothing starts and all is stopped, but for an outside change that has begun, which is reported. */
export function checkCancel(): Check {
  let state: "going" | "cancelled" | "spokenTo" = "going";
  return ({ event, before, after, started, posts, cancelled, changedCourse, click }) => {
    if (cancelled) {
      state = "cancelled";
      demand(6, after.phase.name === "ended" && after.holds.length === 0, "a cancelled task is still open");
    }
    // A later mention is answered, and a change that it asks for continues the task.
    if (state === "cancelled" && event.type === "said" && event.mentionsTiller) state = "spokenTo";
    if (changedCourse && !click) state = "going";
    // So does Redo as a full task, on the answer to that mention.
    if (state === "spokenTo" && click?.choice.name === "redo") state = "going";
    const over = event.type === "effectFinished" || event.type === "effectLost";
    if (over && before.effects.some(({ id, job }) => id === event.effectId && job.kind === "act")) {
      const asked = after.holds.some(({ subject }) => subject.kind === "action" && subject.earlier);
      const told = posts.some(({ kind }) => kind === "acted" || kind === "repositoryNews");
      demand(6, asked || told, "an action ended and was not reported");
    }
    if (state === "going") return;
    demand(6, !started || !changesOutside(started.job), "an outside change began after a cancel");
    for (const {
      job,
      state: { phase },
    } of after.effects.filter(isLive)) {
      const answers = state === "spokenTo" && ["read", "digest", "mention", "answer"].includes(job.kind);
      demand(
        6,
        answers || (changesOutside(job) && phase === "running"),
        `a ${job.kind} effect goes on after a cancel`,
      );
    }
  };
}
