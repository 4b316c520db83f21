import { grantedRepositories, offeredActions } from "../core/intake/repositories.js";
import { mayAsk } from "../core/intake/request.js";
import type { Answers } from "../core/jobs.js";
import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { named } from "../core/policy.js";
import { parseTiming, type Timing } from "../core/schedule/timing.js";
import { isEverDue } from "../runtime/calendar.js";
import { readText } from "../store/read-blobs.js";
import { cited } from "./citations.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { conversationInput, type ConversationInput } from "./inputs/conversation.js";
import { imagesOf, threadInput, type ThreadInput } from "./inputs/files.js";
import { repositoryInView } from "./inputs/repository-in-view.js";
import { type Earlier, earlierInput } from "./inputs/task.js";

const openingLength = 1500;
const lessonsPerBrief = 3;

interface IntakeInput extends ConversationInput {
  thread: ThreadInput;
  mayAsk: boolean;
  mayBeQuick: boolean;
  earlier: Earlier;
  lessons: string[];
  workers: string[];
  /** Whether the repository in view has checks of its own. */
  hasChecks: boolean;
  repositories: string[];
  repositoryInUse: string;
  /** The one that the tools see, or "". */
  repositoryInView: string;
  actions: { name: string; description: string; repository: string }[];
  /** Null where there is no native sandbox. */
  nativeToolchain: string[] | null;
}

async function intakeInput(context: JobContext): Promise<IntakeInput> {
  const { task, policy, workspaces } = context;
  const inView = await repositoryInView(context, { kind: "intake" });
  return {
    thread: await threadInput(context, openingLength),
    mayAsk: mayAsk(task, policy),
    mayBeQuick: task.phase.name === "intake" && task.phase.mayBeQuick,
    ...(await conversationInput(context)),
    earlier: await earlierInput(context),
    workers: Object.keys(policy.workers),
    repositories: grantedRepositories(task, policy),
    repositoryInUse: task.base?.repository ?? "",
    repositoryInView: inView ?? "",
    hasChecks: named(policy.repositories, inView ?? "")?.hasChecks ?? false,
    lessons: await context.memory.relevantLessons(
      task,
      await readText(context.blobs, task.requests.at(-1) ?? null),
      lessonsPerBrief,
    ),
    actions: offeredActions(task, policy).map((name) => {
      const { description, repository } = sure(named(policy.actions, name), "an action");
      return { name, description, repository };
    }),
    nativeToolchain: policy.nativeMissing === null ? workspaces.toolchain("native") : null,
  };
}

/** Undefined for a brief with no schedule, and for one that the calendar cannot read, which the rules send back. */
async function timingOf({ task, slack }: JobContext, written: string): Promise<Timing | undefined> {
  if (written.trim() === "") return undefined;
  const timing = parseTiming(written, await slack.timeZoneOf(task));
  return timing && isEverDue(timing, Date.now()) ? timing : undefined;
}

/** Turns a request into questions, an answer or a brief. */
export const intakeJob: ModelJob<"intake"> = {
  role: "navigator-intake",
  input: intakeInput,
  answer: asJson(
    outputs.intake,
    async ({ decision }, context, _job, { lessons }): Promise<Answers["intake"]> => {
      if (decision.kind === "brief")
        return { decision, lessons, timing: await timingOf(context, decision.brief.schedule) };
      if (decision.kind !== "answer") return { decision, lessons };
      const { text, citations } = await cited(context, decision.text);
      return { decision: { ...decision, text }, citations };
    },
  ),
  images: imagesOf,
  round: (task) => task.questionRounds + 1,
};
