import { clip } from "../../core/kernel/decision.js";
import { draftOf } from "../../core/step/step.js";
import { readSpec } from "../../store/read-blobs.js";
import type { Text } from "../../text/sentence.js";
import type { JobContext } from "../context.js";
import { materialOf } from "./files.js";

const actionLength = 600;

/** Where the task stands, for a role that reads what people say about it. */
export interface Standing {
  phase: string;
  paused: boolean;
  waitingFor: { kind: string; cause: Text }[];
  steps: { title: string; role: string; action: string; phase: string; round: number | null }[];
  spentUsd: string;
  budgetUsd: string;
  unpricedTokens: number;
}

export async function standingOf({ task, blobs }: JobContext): Promise<Standing> {
  const { phase, stage } = task;
  const steps = [...(stage?.steps ?? []), ...(stage?.phase.name === "proposed" ? stage.phase.steps : [])];
  return {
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
  };
}

/** The last `length` characters of the thread. */
export async function recentTalk(context: JobContext, length: number): Promise<string> {
  const talk = await context.blobs.readBytes((await materialOf(context)).thread);
  return talk.toString().slice(-length).toWellFormed();
}
