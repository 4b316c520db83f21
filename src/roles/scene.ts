import type { Policy } from "../core/policy.js";
import type { Task } from "../core/task.js";
import type { Memory } from "../insight/insight.js";
import type { Catalog } from "../models/catalog.js";
import type { Blobs } from "../store/blobs.js";
import type { Site, Workspaces } from "../workspace/workspace.js";
import type { Library } from "./library.js";

export interface Cast {
  library: Library;
  catalog: Catalog;
  workspaces: Workspaces;
  memory: Memory;
  policy: Policy;
}

/** All that a call can draw on. What it is given is only what its input names. */
export interface Scene extends Cast {
  task: Task;
  blobs: Blobs;
  site: Site;
}
