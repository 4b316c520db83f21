import { clip, sure } from "../../core/kernel/decision.js";
import type { AskedQuestion } from "../../core/hold.js";
import { holdsOf } from "../../core/kernel/waiting.js";
import { mayAsk } from "../../core/intake/request.js";
import { digestPartBytes } from "../../core/thread/material.js";
import { named } from "../../core/policy.js";
import { grantedRepositories, offeredActions } from "../../core/intake/repositories.js";
import { draftOf } from "../../core/step/step.js";
import { readSpec, readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { materialOf, type ThreadInput, threadInput } from "./files.js";
import { type Earlier, earlierInput } from "./task.js";

const openingLength = 1500;
const recentTalkLength = 6000;
const actionLength = 600;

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

export async function intakeInput(context: JobContext): Promise<IntakeInput> {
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

export async function quickInput(context: JobContext): Promise<{ thread: ThreadInput; quickAnswer: string }> {
  return {
    thread: await threadInput(context, Infinity),
    quickAnswer: await readText(context.blobs, context.task.quickAnswer),
  };
}

export async function digestInput(
  context: JobContext,
  part: number,
): Promise<{ part: number; parts: number; text: string }> {
  const bytes = await context.blobs.readBytes((await materialOf(context)).thread);
  // Parts end at a line break, so that none splits a character.
  const edge = (n: number): number => {
    const at = n * digestPartBytes;
    return at >= bytes.length ? bytes.length : bytes.lastIndexOf("\n", at) + 1;
  };
  const text = bytes.subarray(part === 0 ? 0 : edge(part), edge(part + 1)).toString();
  return { part: part + 1, parts: context.task.material?.digests.length ?? 1, text };
}

interface ListenInput {
  questions: AskedQuestion[];
  replies: { by: string; decides: boolean; mentionsTiller: boolean; isNew: boolean; text: string }[];
}

export async function listenInput({ task, blobs }: JobContext, holdId: number): Promise<ListenInput> {
  const { questions, replies, read } = sure(
    holdsOf(task, "questions").find(({ id }) => id === holdId),
    "a discussion",
  ).subject;
  return {
    questions,
    replies: await Promise.all(
      replies.map(async ({ id, by, decides, mentionsTiller, text }) => ({
        by,
        decides,
        mentionsTiller,
        isNew: !read.includes(id),
        text: await readText(blobs, text),
      })),
    ),
  };
}

interface MentionInput {
  message: { decides: boolean; text: string };
  recentTalk: string;
  quickAnswer: string;
  earlier: Earlier;
  state: {
    phase: string;
    paused: boolean;
    waitingFor: { kind: string; cause: string }[];
    steps: { title: string; role: string; action: string; phase: string; round: number | null }[];
    spentUsd: string;
    budgetUsd: string;
    unpricedTokens: number;
  };
}

export async function mentionInput(context: JobContext): Promise<MentionInput> {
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
