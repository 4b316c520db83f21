import type { Result } from "../core/events.js";
import type { Answer } from "../core/jobs.js";
import { nameToSeek } from "../core/kernel/effect.js";
import { type Finished, freeAttempt, type Performer } from "../runtime/runner.js";
import { sentence } from "../text/sentence.js";
import { workspaceOf } from "../workspace/task-workspace.js";
import { atNamedCommit, browsing, browsingToolAttempt } from "./agent/browsing.js";
import { withEmbeddings } from "./agent/embedding.js";
import { asResult, modelAttempt, refuse } from "./agent/model-turn.js";
import { roleNameFor } from "./agent/roles.js";
import type { Services } from "./context.js";
import { seek } from "./locate.js";
import { definitionOf } from "./table.js";

/** Does every effect: a job that code does, one request to a job's model, or one batch of its tools. */
export function performerOf(services: Services): Performer {
  return async (task, effect, blobs) => {
    const workspace = await workspaceOf(task, blobs);
    const { job, loop } = effect;
    const context = browsing(atNamedCommit({ ...services, task, blobs, workspace }, job), loop.browsed);
    const sought = nameToSeek(effect);
    if (sought !== null) return freeAttempt((signal) => seek(context, job, sought, signal).catch(asResult));
    const definition = definitionOf(job);
    if ("run" in definition) {
      const answered = (value: Answer["value"]): Result => ({
        type: "answered",
        answer: { job: job.kind, value } as Answer,
        transcript: null,
      });
      return freeAttempt((signal) => definition.run(context, job, signal).then(answered, asResult));
    }
    const name = await roleNameFor(context, job);
    const role = services.library.roles.get(name);
    if (!role) return refuse(sentence("runtime.roleGone", { role: name }));
    if (effect.loop.tools) {
      const { worstCase, run } = await withEmbeddings(context, effect, (given) =>
        browsingToolAttempt(given, effect, role),
      );
      const failed = (error: unknown): Finished => ({
        result: asResult(error),
        cost: null,
        call: null,
        cacheKey: null,
      });
      return { worstCase, run: (signal, reserved) => run(signal, reserved).catch(failed) };
    }
    return withEmbeddings(context, effect, (given) =>
      modelAttempt(given, effect, role).catch((error: unknown) => freeAttempt(async () => asResult(error))),
    );
  };
}
