import type { CodeJob } from "./definition.js";

/** Fetches the repository, pins its base commit, and runs its setup and checks. */
export const prepareJob: CodeJob<"prepare"> = {
  async run({ workspaces, task, blobs }, { repository }, signal) {
    const { commit, survey } = await workspaces.prepare(repository, task.sandbox, signal);
    return { commit, survey: blobs.add(survey) };
  },
};
