import { grantedRepositories, offeredActions } from "../core/intake/repositories.js";
import { mayAsk } from "../core/intake/request.js";
import { sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { named } from "../core/policy.js";
import { readText } from "../store/read-blobs.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { imagesOf, threadInput, type ThreadInput } from "./inputs/files.js";
import { type Earlier, earlierInput } from "./inputs/task.js";

const openingLength = 1500;

interface IntakeInput {
  thread: ThreadInput;
  mayAsk: boolean;
  mayBeQuick: boolean;
  quickAnswer: string;
  earlier: Earlier;
  repositories: string[];
  repositoryInUse: string;
  actions: { name: string; description: string; repository: string }[];
  /** Null where there is no native sandbox. */
  nativeToolchain: string[] | null;
}

async function intakeInput(context: JobContext): Promise<IntakeInput> {
  const { task, blobs, policy, workspaces } = context;
  return {
    thread: await threadInput(context, openingLength),
    mayAsk: mayAsk(task, policy),
    mayBeQuick: task.phase.name === "intake" && task.phase.mayBeQuick,
    quickAnswer: await readText(blobs, task.quickAnswer),
    earlier: await earlierInput(context),
    repositories: grantedRepositories(task, policy),
    repositoryInUse: task.base?.repository ?? "",
    actions: offeredActions(task, policy).map((name) => {
      const { description, repository } = sure(named(policy.actions, name), "an action");
      return { name, description, repository };
    }),
    nativeToolchain: policy.nativeMissing === null ? workspaces.toolchain("native") : null,
  };
}

/** Turns a request into questions or a brief. */
export const intakeJob: ModelJob<"intake"> = {
  role: "navigator-intake",
  input: intakeInput,
  answer: asJson(outputs.intake),
  images: imagesOf,
  round: (task) => task.questionRounds + 1,
};
