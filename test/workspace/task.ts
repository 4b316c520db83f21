import { pino } from "pino";
import { onTestFinished, vi } from "vitest";
import type { z } from "zod";
import type { FileKind, TreeRef } from "../../src/core/step/tree.js";
import { Blobs } from "../../src/store/blobs.js";
import { runBatch } from "../../src/tools/batch.js";
import { builtInTools } from "../../src/tools/built-in.js";
import type { Tool } from "../../src/tools/tool.js";
import { openWorkspaces, type WorkspaceOptions } from "../../src/workspace/open.js";
import { openSandboxes } from "../../src/workspace/sandbox/open.js";
import { RepositorySettings } from "../../src/workspace/settings.js";
import type { CheckRequest, SandboxKind, TaskWorkspace } from "../../src/workspace/workspace.js";
import { lacks } from "../support/needs.js";
import { temporaryFolder, temporaryStore } from "../support/store.js";

// The sandboxes are real, but probing them takes most of a second, so a test file does it once.
vi.mock(import("../../src/workspace/sandbox/open.js"), async (original) => {
  const sandboxes = await (await original()).openSandboxes();
  return { openSandboxes: async () => ({ ...sandboxes, close: async () => {} }) };
});

export const signal = new AbortController().signal;

export const limits = { commandMs: 100_000, memoryMb: 1024, diskMb: 1024, cacheMb: 1024 };

export type Call = [name: string, input: object | string];
export const write = (path: string, content: string): Call => ["write", { path, content }];
export const edit = (path: string, oldText: string, newText: string): Call => [
  "edit",
  { path, oldText, newText },
];
export const read = (path: string): Call => ["read", { path, fromLine: 1, toLine: null }];
export const remove = (path: string): Call => ["remove", { path }];
export const run = (command: string): Call => ["run", { command }];

export async function lacksNative() {
  const { native } = await openSandboxes();
  return lacks("the native sandbox", native, "apt-get install bubblewrap socat ripgrep");
}

interface Setting extends Partial<WorkspaceOptions> {
  repository?: Omit<z.input<typeof RepositorySettings>, "channels">;
  sandbox?: SandboxKind;
}

interface BatchOptions {
  tree?: TreeRef;
  since?: TreeRef;
  writes?: FileKind | null;
  tools?: Tool[];
  barred?: string[];
}

/** One replica's workspaces, with a folder of its own. The repository is named "app". */
export async function replica({ repository, ...options }: Setting = {}) {
  const workspaces = await openWorkspaces({
    folder: temporaryFolder(),
    repositories: repository ? { app: RepositorySettings.parse({ ...repository, channels: [] }) } : {},
    limits,
    variables: {},
    github: {},
    rehearse: false,
    logger: pino({ level: "silent" }),
    ...options,
  });
  onTestFinished(() => workspaces.close());
  return workspaces;
}

/** A task whose `tree` moves on with each batch. Its role is a coder with every tool, unless a batch says otherwise. */
export async function startTask(setting: Setting = {}) {
  const workspaces = await replica(setting);
  const sandbox = setting.sandbox ?? "native";
  const prepared = setting.repository && (await workspaces.prepare("app", sandbox, signal));
  const blobs = new Blobs(await temporaryStore(), "task");
  const base = prepared ? { repository: "app", commit: prepared.commit } : null;
  const threadFiles = { "thread.md": blobs.addBytes(Buffer.from("Requester: add a cache\n")) };
  const workspace: TaskWorkspace = { taskId: "T1", blobs, base, sandbox, threadFiles };
  const task = {
    workspaces,
    workspace,
    survey: prepared?.survey,
    tree: null as TreeRef,
    async batch(given: Call[], options: BatchOptions = {}, stop = signal) {
      const tree: TreeRef = options.tree === undefined ? task.tree : options.tree;
      const { since = null, writes = "code", tools = builtInTools, barred = [] } = options;
      const calls = given.map(([name, input], index) => ({
        id: `call-${index}`,
        name,
        input: typeof input === "string" ? input : JSON.stringify(input),
      }));
      const checkout = await task.workspaces.checkOut(workspace, tree);
      const context = {
        ...checkout,
        writes,
        since,
        searchLessons: async () => "",
        maxOutputBytes: Infinity,
        signal: stop,
      };
      const outcome = await runBatch({ calls, tools, barred }, context);
      task.tree = outcome.tree;
      return outcome;
    },
    call: async (call: Call, options: BatchOptions = {}) => (await task.batch([call], options)).results[0],
    text: async (path: string) => (await task.workspaces.read(workspace, task.tree, path))?.toString(),
    changes: async () =>
      (await task.workspaces.changes(workspace, null, task.tree)).map(
        (c) => `${c.status} ${c.kind} ${c.path}`,
      ),
    check: (request: Partial<CheckRequest>) =>
      task.workspaces.runChecks(
        workspace,
        { tree: task.tree, outputs: [], checks: [], operatorChecks: false, ...request },
        signal,
      ),
  };
  return task;
}
