import { z } from "zod";
import type { Browsed } from "../../core/browsed.js";
import { asSeenAt } from "../../core/answer/named-commit.js";
import { grantedRepositories } from "../../core/intake/repositories.js";
import type { Job } from "../../core/jobs.js";
import type { Effect } from "../../core/kernel/effect.js";
import { named } from "../../core/policy.js";
import { parseAnswer } from "../../models/parse-answer.js";
import type { Attempt } from "../../runtime/runner.js";
import { connectionTools } from "../../tools/connections/tools.js";
import { isWithin } from "../../workspace/paths.js";
import { threadFolder } from "../../workspace/workspace.js";
import type { JobContext } from "../context.js";
import { repositoryInView } from "../inputs/repository-in-view.js";
import type { Role } from "../prompts/library.js";
import { toolAttempt } from "./tool-turn.js";
import { lastTurn } from "./transcript.js";
import { webTools } from "./web-access.js";

/** The jobs that may look at one of the channel's repositories while the task has none of its own. */
const browsers: Job["kind"][] = ["intake", "quick", "answer"];

/** The context with the browsed commit as its files, for as long as the channel is granted that repository. */
export function browsing(context: JobContext, browsed: Browsed | null): JobContext {
  const { task, policy, workspace } = context;
  if (!browsed || (workspace.base && !browsed.named)) return context;
  const { repository, commit } = browsed;
  if (!grantedRepositories(task, policy).includes(repository)) return context;
  const sandbox = named(policy.repositories, repository)?.sandbox ?? workspace.sandbox;
  return {
    ...context,
    task: asSeenAt(task, browsed),
    workspace: { ...workspace, base: { repository, commit }, sandbox },
    browsed,
  };
}

/** A review's base is the commit that the pull request branched from, but a question is about its head. */
export function atNamedCommit(context: JobContext, job: Job): JobContext {
  const { task, workspace } = context;
  if (!workspace.base || !task.git.start || !browsers.includes(job.kind)) return context;
  return {
    ...context,
    workspace: { ...workspace, base: { ...workspace.base, commit: task.git.start.commit } },
  };
}

/**
 * A batch of tools, which first fetches the repository in view if it is the job's first batch to
 * need it. So a request that is not about the repository never waits for it, or fails with it.
 */
export async function browsingToolAttempt(context: JobContext, effect: Effect, role: Role): Promise<Attempt> {
  const attempt = await toolAttempt(context, effect, role);
  const wanted =
    browsers.includes(effect.job.kind) && !context.workspace.base && !(await staysInThread(context, effect));
  const repository = wanted ? await repositoryInView(context, effect.job) : null;
  if (repository === null) return attempt;
  return {
    worstCase: attempt.worstCase,
    async run(signal, reserved) {
      const browsed = { repository, commit: await context.workspaces.fetch(repository, signal) };
      const { result, ...rest } = await (await toolAttempt(browsing(context, browsed), effect, role)).run(
        signal,
        reserved,
      );
      return { ...rest, result: result.type === "toolsRan" ? { ...result, browsed } : result };
    },
  };
}

const AtPath = z.looseObject({ path: z.string() });

async function staysInThread({ blobs }: JobContext, { loop }: Effect): Promise<boolean> {
  const turn = loop.transcript === null ? null : await lastTurn(blobs, loop.transcript);
  return (turn?.from === "model" ? turn.toolCalls : []).every(({ name, input }) => {
    if ([...connectionTools, ...webTools].some((tool) => tool.name === name)) return true;
    const parsed = parseAnswer(input, AtPath);
    return parsed.ok && isWithin(parsed.value.path, threadFolder);
  });
}
