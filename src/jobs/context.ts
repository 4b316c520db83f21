import type { Policy } from "../core/policy.js";
import type { Task } from "../core/task.js";
import type { Memory } from "../memory/memory.js";
import type { Catalog } from "../models/catalog.js";
import type { Blobs } from "../store/blobs.js";
import type { TaskWorkspace, Workspaces } from "../workspace/workspace.js";
import type { Library } from "./prompts/library.js";

export interface Services {
  library: Library;
  catalog: Catalog;
  workspaces: Workspaces;
  memory: Memory;
  policy: Policy;
}

/** All that a call can draw on. What it is given is only what its input names. */
export interface JobContext extends Services {
  task: Task;
  blobs: Blobs;
  workspace: TaskWorkspace;
}
