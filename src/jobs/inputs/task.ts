import { LRUCache } from "lru-cache";
import { z } from "zod";
import { gatesSoFar } from "../../core/gate/close-stage.js";
import { Brief } from "../../core/intake/brief.js";
import { Survey } from "../../core/intake/survey.js";
import { clip } from "../../core/kernel/decision.js";
import { StageSummary } from "../../core/plan/stage.js";
import type { Problem } from "../../core/step/review.js";
import { type Step, StepRecord } from "../../core/step/step.js";
import { Constraint } from "../../core/thread/constraints.js";
import { openFindings } from "../../store/open-findings.js";
import { readAll, readText } from "../../store/read-blobs.js";
import type { JobContext } from "../context.js";
import { commitInput, type CommitInput } from "./commit.js";
import { connectionsInput, type ConnectionsInput } from "./connections.js";
import { webInput, type WebInput } from "./sources.js";

/** What every call is told: what was asked, its constraints, and where in the task it stands. */
export interface TaskInput extends ConnectionsInput {
  date: string;
  web: WebInput;
  requests: string[];
  constraints: Constraint[];
  brief: Brief | null;
  commit: CommitInput | null;
  route: string[];
  /** `castOfMind` is the stage's entry in `prompts/stages.yml`. Teams' own templates use that name. */
  stage: { name: string; number: number; goal: string; castOfMind: string } | null;
}

export async function taskInput(context: JobContext): Promise<TaskInput> {
  const { task, blobs, library } = context;
  const leg = task.phase.name === "staged" ? task.route[task.closed.length] : undefined;
  return {
    date: new Date(task.createdAtMs).toISOString().slice(0, 10),
    requests: await readAll(blobs, task.requests, z.string()),
    constraints: await readAll(blobs, task.constraints, Constraint),
    brief: task.brief && (await blobs.read(task.brief.ref, Brief)),
    commit: await commitInput(context),
    ...(await connectionsInput(context)),
    web: webInput(context),
    route: task.route.map(({ name }) => name),
    stage: leg
      ? {
          name: leg.name,
          number: task.closed.length + 1,
          goal: await readText(blobs, leg.goal),
          castOfMind: library.stages[leg.name].trim(),
        }
      : null,
  };
}

export interface WorkspaceInput {
  repository: (Survey & { name: string }) | null;
  sandbox: { kind: string; toolchain: string[]; guide: string };
}

export async function workspaceInput({
  task,
  blobs,
  library,
  workspaces,
}: JobContext): Promise<WorkspaceInput> {
  const { base, sandbox } = task;
  return {
    repository: base && { ...(await blobs.read(base.survey, Survey)), name: base.repository },
    sandbox: {
      kind: sandbox,
      toolchain: workspaces.toolchain(sandbox),
      guide: library.sandboxes[sandbox].trim(),
    },
  };
}

export interface ArtifactLine {
  stage: string;
  title: string;
  files: string;
  summary: string;
}

export interface Earlier {
  artifacts: ArtifactLine[];
  /** How many older ones there was no room for. */
  omitted: number;
  /** What their reviews left open. */
  findings: Problem[];
}

/** However long the route, earlier stages take no more of a prompt than this. */
const earlierBytes = 4000;

export async function artifactLine(
  context: JobContext,
  stage: string,
  { title, state }: Step,
): Promise<ArtifactLine> {
  const record = state.phase === "passed" ? await context.blobs.read(state.record, StepRecord) : null;
  const changes = record ? await context.workspaces.changes(context.workspace, record.base, record.tree) : [];
  const summary = await readText(context.blobs, record?.summary ?? null);
  return {
    stage,
    title,
    files: clip(changes.map(({ path }) => path).join(", "), 300),
    summary: clip(summary, 400),
  };
}

/** A closed stage never changes, and every step of the next one would otherwise compare the same trees. */
const summarised = new LRUCache<string, Earlier>({ max: 64 });

/** Summaries of what closed stages made. None of their plans, drafts or reviews cross a stage's boundary. */
export async function earlierInput(context: JobContext): Promise<Earlier> {
  const { id, createdAtMs, closed } = context.task;
  const key = [id, createdAtMs, ...closed.map(({ summary }) => summary)].join(" ");
  const earlier = summarised.get(key) ?? (await summarise(context));
  summarised.set(key, earlier);
  return earlier;
}

async function summarise(context: JobContext): Promise<Earlier> {
  const artifacts: ArtifactLine[] = [];
  let bytes = 0;
  let omitted = 0;
  for (const closed of context.task.closed.toReversed()) {
    const { name, steps } = await context.blobs.read(closed.summary, StageSummary);
    for (const step of steps.filter(({ state }) => state.phase === "passed").toReversed()) {
      const line = bytes < earlierBytes ? await artifactLine(context, name, step) : null;
      bytes += Buffer.byteLength(JSON.stringify(line));
      if (line && bytes <= earlierBytes) artifacts.unshift(line);
      else omitted += 1;
    }
  }
  return {
    artifacts,
    omitted,
    findings: await openFindings(context.blobs, gatesSoFar({ ...context.task, stage: null }, null)),
  };
}
