import type { Text } from "../text/sentence.js";
import type { Overview } from "../core/browsed.js";
import type { Place } from "../core/branches/place.js";
import type { PushTarget } from "../core/deliver/delivery.js";
import type { Answers } from "../core/jobs.js";
import type { GitHubClient } from "../github/client.js";
import type { NewReview, Reply } from "../github/comments.js";
import type { Check, CheckReport } from "../core/evidence/check.js";
import type { Expectations } from "../core/evidence/expectations.js";
import type { Format } from "../core/intake/brief.js";
import type { Survey } from "../core/intake/survey.js";
import type { BytesRef } from "../core/kernel/ref.js";
import type { Change, FileKind, TreeRef } from "../core/step/tree.js";
import type { Blobs } from "../store/blobs.js";
import type { Checkout } from "./checkout.js";
import type { FileDiff } from "./git/hunks.js";

/** Where the thread and its files appear in every workspace. It is read-only, and in no tree. */
export const threadFolder = "_thread";

export type SandboxKind = "native" | "embedded";

/** All that it takes to rebuild a task's files on any replica. */
export interface TaskWorkspace {
  taskId: string;
  blobs: Blobs;
  /** Null for a task that starts from an empty folder. */
  base: { repository: string; commit: string } | null;
  sandbox: SandboxKind;
  /** Blobs of bytes, by their file name inside `threadFolder`. */
  threadFiles: Record<string, BytesRef>;
}

/** What a task's documents are held to. */
export interface DocumentRules {
  formats: Format[];
  /** The brief's, which decides how numbers are read. */
  language: string;
  /** The result is a document and a table is attached, so a figure that nobody gave must come from a script. */
  hasTables: boolean;
  /** People's requests and later changes, whose numbers need no script. */
  said: string[];
}

export interface CheckRequest {
  tree: TreeRef;
  /** Files that must exist and not be empty. */
  outputs: string[];
  checks: Check[];
  /** Also run the repository's own check commands. */
  operatorChecks: boolean;
  /** Left out when no plan or worker said anything of the tests. */
  expectations?: Expectations;
  /** Given when the documents are to be recomputed and rendered. */
  documents?: DocumentRules | undefined;
}

/** `similar` are branches that a misspelt name may have meant. */
export type Located = { place: Place } | { similar: string[] };

export interface PushRequest {
  kind: "pullRequest";
  tree: TreeRef;
  target: PushTarget;
  title: string;
  body: string;
  /** The task's, for the words that go round the body and the replies. */
  language?: string;
  replies: Reply[];
}

export type ActionRequest =
  | PushRequest
  | { kind: "review"; tree: TreeRef; pullRequest: number; review: NewReview }
  /** It can reach only `hosts`. The values of `env` are secrets, and are taken out of its output. */
  | { kind: "command"; tree: TreeRef; command: string; hosts: string[]; env: Record<string, string> };

/** Its `detail` is a sentence, or a command's output cut in the middle, and holds no secret. */
export type ActionOutcome = Answers["act"];

export interface Workspaces {
  /** Null when the native sandbox works; else a sentence that says what to install or allow. */
  readonly nativeMissing: Text | null;
  /** The programs and versions that commands in this sandbox can use, such as "node 20.20.2". */
  toolchain(sandbox: SandboxKind): string[];
  /** Gives the newest commit of a repository's base branch. It runs no setup and no checks. */
  fetch(repository: string, signal: AbortSignal): Promise<string>;
  /** Null for a repository that is not on GitHub, or not set up. */
  github(repository: string): GitHubClient | null;
  /** Finds a branch, tag, commit or pull request by its name, number or link. None of its code runs. */
  locate(repository: string, named: string, signal: AbortSignal): Promise<Located>;
  /** What a place has changed, and the configured base's instruction files. None of its code runs. */
  overview(repository: string, place: Place, signal: AbortSignal): Promise<Omit<Overview, "description">>;
  /** Lays `work` over another commit, leaving what is in `pushed` as that commit has it. Conflicts carry git's markers. */
  carry(
    workspace: TaskWorkspace,
    trees: { pushed: TreeRef; work: TreeRef },
    commit: string,
  ): Promise<{ tree: TreeRef; conflicts: string[] }>;
  /** Another commit as changes to the base, and the paths that a tree cannot hold. */
  asTree(workspace: TaskWorkspace, commit: string): Promise<{ tree: TreeRef; leftOut: string[] }>;
  /** The diff from the base to another commit. */
  hunks(workspace: TaskWorkspace, commit: string): Promise<FileDiff[]>;
  /**
   * Fetches a repository, and runs its setup and checks on `commit`, or on the head of its base branch.
   * `removed` is the JavaScript that setup built, which no command sees.
   */
  prepare(
    repository: string,
    sandbox: SandboxKind,
    signal: AbortSignal,
    commit?: string | null,
  ): Promise<{ commit: string; removed: string[]; survey: Survey }>;
  /** Null if there is no such file. */
  read(workspace: TaskWorkspace, tree: TreeRef, path: string): Promise<Buffer | null>;
  /** Those of the paths that name a file or folder. */
  existing(workspace: TaskWorkspace, tree: TreeRef, paths: string[]): Promise<string[]>;
  changes(workspace: TaskWorkspace, from: TreeRef, to: TreeRef): Promise<Change[]>;
  /** A patch that `git apply` accepts, of the files of those kinds; "" if none differs. */
  patch(workspace: TaskWorkspace, from: TreeRef, to: TreeRef, kinds: FileKind[]): Promise<string>;
  /** The same for reading: a binary file is only named, and a rename is shown as one. */
  diff(workspace: TaskWorkspace, from: TreeRef, to: TreeRef, kinds: FileKind[]): Promise<string>;
  diffBytes(workspace: TaskWorkspace, from: TreeRef, to: TreeRef, kinds: FileKind[]): Promise<number>;
  checkOut(workspace: TaskWorkspace, tree: TreeRef): Promise<Checkout>;
  runChecks(workspace: TaskWorkspace, request: CheckRequest, signal: AbortSignal): Promise<CheckReport>;
  /** A three-way merge. Files in conflict carry git's markers in the tree that is returned. */
  merge(
    workspace: TaskWorkspace,
    trees: { base: TreeRef; ours: TreeRef; theirs: TreeRef },
  ): Promise<{ tree: TreeRef; conflicts: string[] }>;
  /** Takes no signal: an action that has begun is never interrupted. */
  runAction(workspace: TaskWorkspace, action: ActionRequest): Promise<ActionOutcome>;
  close(): Promise<void>;
}
