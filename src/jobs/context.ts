import type { Browsed } from "../core/browsed.js";
import type { Answers } from "../core/jobs.js";
import type { Spend } from "../core/kernel/spend.js";
import type { Policy } from "../core/policy.js";
import type { Issue } from "../core/step/review.js";
import type { TreeRef } from "../core/step/tree.js";
import type { Task } from "../core/task.js";
import type { ChannelQuery, ChannelReading } from "../core/thread/channel.js";
import type { Catalog } from "../models/catalog.js";
import type { Blobs } from "../store/blobs.js";
import type { Connection } from "../tools/connections/connection.js";
import type { Web } from "../web/web.js";
import type { TaskWorkspace, Workspaces } from "../workspace/workspace.js";
import type { Library } from "./prompts/library.js";

export interface Services {
  library: Library;
  catalog: Catalog;
  workspaces: Workspaces;
  memory: Memory;
  policy: Policy;
  connections: Record<string, Connection>;
  web: Web;
  /** The hosts and secrets that the operator gave each action. */
  access: Record<string, { hosts: string[]; env: Record<string, string> }>;
  readThread: (task: Task, blobs: Blobs, signal: AbortSignal) => Promise<Answers["read"]>;
  slack: SlackLookups;
}

/** What a job can ask of Slack, beyond its thread. */
export interface SlackLookups {
  /** Only ever the task's own channel. */
  readChannel(task: Task, query: ChannelQuery, signal: AbortSignal): Promise<ChannelReading>;
  /** The requester's IANA time zone. Throws a `JobFault` if Slack cannot be asked. */
  timeZoneOf(task: Task): Promise<string>;
}

/** All that a call can draw on. What it is given is only what its input names. */
export interface JobContext extends Services {
  task: Task;
  blobs: Blobs;
  workspace: TaskWorkspace;
  /** The commit that `workspace` is on, if that is not the task's own. */
  browsed?: Browsed;
}

/** Requests to the embedding model that have not been sent yet. `run` never rejects, and gives what they cost. */
export interface Embedding {
  worstCase: Spend;
  run: (signal: AbortSignal) => Promise<Spend>;
}

/** What earlier tasks in the same channel can give to this one. */
export interface Memory {
  /** The few lessons that bear most on the query, best first; none if none does. It costs nothing. */
  relevantLessons(task: Task, query: string, limit: number): Promise<string[]>;
  /** What these queries need before they can find lessons by meaning too. Absent without an embedding model. */
  embedding?: ((task: Task, queries: string[]) => Promise<Embedding | null>) | undefined;
  /** The result that passed under this key, with its files added to `blobs`. */
  recall(
    task: Task,
    cacheKey: string,
    blobs: Blobs,
  ): Promise<{ tree: TreeRef; summary: string; score: number; issues: Issue[] } | null>;
}
