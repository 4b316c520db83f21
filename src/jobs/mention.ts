import { clip, sure } from "../core/kernel/decision.js";
import { outputs } from "../core/model-outputs.js";
import { draftOf } from "../core/step/step.js";
import { readSpec, readText } from "../store/read-blobs.js";
import type { Text } from "../text/sentence.js";
import type { JobContext } from "./context.js";
import { asJson, type ModelJob } from "./definition.js";
import { materialOf } from "./inputs/files.js";
import { type Earlier, earlierInput } from "./inputs/task.js";

const recentTalkLength = 6000;

const actionLength = 600;

interface MentionInput {
  message: { decides: boolean; text: string };
  recentTalk: string;
  quickAnswer: string;
  earlier: Earlier;
  state: {
    phase: string;
    paused: boolean;
    waitingFor: { kind: string; cause: Text }[];
    steps: { title: string; role: string; action: string; phase: string; round: number | null }[];
    spentUsd: string;
    budgetUsd: string;
    unpricedTokens: number;
  };
}

async function mentionInput(context: JobContext): Promise<MentionInput> {
  const { task, blobs } = context;
  const { phase, stage } = task;
  const { decides, text } = sure(task.mentions[0], "a mention");
  const steps = [...(stage?.steps ?? []), ...(stage?.phase.name === "proposed" ? stage.phase.steps : [])];
  const talk = await blobs.readBytes((await materialOf(context)).thread);
  return {
    message: { decides, text: await readText(blobs, text) },
    recentTalk: talk.toString().slice(-recentTalkLength).toWellFormed(),
    quickAnswer: await readText(blobs, task.quickAnswer),
    earlier: await earlierInput(context),
    state: {
      phase:
        phase.name === "ended"
          ? phase.ending
          : phase.name === "staged" && stage
            ? stage.phase.name
            : phase.name,
      paused: task.paused !== null,
      waitingFor: task.holds.map(({ subject }) => ({
        kind: subject.kind,
        cause: "cause" in subject ? subject.cause : "",
      })),
      steps: await Promise.all(
        steps.map(async (step) => ({
          title: step.title,
          role: step.role,
          action: clip((await readSpec(blobs, step)).action, actionLength),
          phase: step.state.phase,
          round: draftOf(step)?.round ?? null,
        })),
      ),
      spentUsd: (task.spent.microUsd / 1e6).toFixed(2),
      budgetUsd: (task.budget.microUsd / 1e6).toFixed(2),
      unpricedTokens: task.spent.unpricedTokens,
    },
  };
}

/** Reads a mention as a question, a courtesy or a change. */
export const mentionJob: ModelJob<"mention"> = {
  role: "navigator-mention",
  input: mentionInput,
  answer: asJson(outputs.reading),
};
