import { z } from "zod";
import { grantedRepositories } from "../../core/intake/repositories.js";
import type { Job } from "../../core/jobs.js";
import { Constraint } from "../../core/thread/constraints.js";
import { readAll } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";

/** The one that the job is reading, else the task's own, else the channel's only one, else the one that people named last. */
export async function repositoryInView(context: JobContext, job: Job): Promise<string | null> {
  const { task, blobs, policy } = context;
  if (context.browsed) return context.browsed.repository;
  if (task.base) return task.base.repository;
  const granted = grantedRepositories(task, policy);
  if (granted.length <= 1) return granted[0] ?? null;
  const said = [
    ...(await readAll(blobs, task.requests, z.string())),
    ...(await readAll(blobs, task.constraints, Constraint)).map(({ text }) => text),
    ...(await readAll(
      blobs,
      task.exchanges.map(({ question }) => question),
      z.string(),
    )),
    ...(await readAll(blobs, job.kind === "answer" ? [job.question] : task.requests.slice(-1), z.string())),
  ];
  // The longest name first, so that "app-docs" is not taken for "app".
  const names = granted.toSorted((a, b) => b.length - a.length);
  const [last] = said.toReversed().flatMap((text) => names.filter((name) => hasWord(text, name)));
  // A link can have said which one, without giving the name that Tiller knows it by.
  return last ?? granted.find((name) => name === task.answeredAt?.repository) ?? null;
}

/** "What happens?" does not name a repository called app. Chinese puts no spaces round a name. */
function hasWord(text: string, word: string): boolean {
  const pieces = text.toLowerCase().split(word.toLowerCase());
  return pieces.slice(1).some((after, i) => !/[a-z\d]/.test(`${pieces[i]?.slice(-1)}${after.slice(0, 1)}`));
}
