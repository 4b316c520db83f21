import { basename } from "node:path/posix";
import type { Delivery } from "../core/deliver/delivery.js";
import { CheckReport } from "../core/evidence/check.js";
import { Brief, type Format } from "../core/intake/brief.js";
import { isFigureScript } from "../core/step/file-kinds.js";
import type { FileKind, TreeRef } from "../core/step/tree.js";
import type { Task } from "../core/task.js";
import { outputsOf } from "../documents/write/outputs.js";
import type { Blobs } from "../store/blobs.js";
import { catalogFor } from "../text/languages.js";
import { testReport } from "./reports.js";
import { workspaceOf } from "./task-workspace.js";
import type { TaskWorkspace, Workspaces } from "./workspace.js";

interface File {
  name: string;
  bytes: Buffer;
}

const code: FileKind[] = ["code", "test"];

/** The files of a delivery, made afresh from stored trees whenever the thread needs them. */
export async function deliveryFiles(
  workspaces: Workspaces,
  task: Task,
  blobs: Blobs,
  delivery: Delivery,
): Promise<File[]> {
  const formats = task.brief ? (await blobs.read(task.brief.ref, Brief)).formats : [];
  const reader = new DeliveryReader(workspaces, await workspaceOf(task, blobs), formats);
  const patchName = `${slug(task.title) || "change"}.patch`;
  switch (delivery.kind) {
    case "stage": {
      const { from, to } = delivery;
      return [...(await reader.documents(from, to)), ...(await reader.patch("stage.diff", from, to, code))];
    }
    case "result": {
      const { tree, documents, report, changed } = delivery;
      const all = await reader.documentPaths(null, tree);
      // The computation stays with the result, whether or not a plan named it.
      const paths = documents.length > 0 ? [...documents, ...all.filter(isFigureScript)] : all;
      const runs = report === null ? null : await blobs.read(report, CheckReport);
      return [
        ...(await reader.files(tree, paths)),
        ...(await reader.patch(patchName, null, tree, code)),
        ...(runs?.runs.length
          ? [{ name: "test-report.md", bytes: Buffer.from(testReport(runs, catalogFor(task.language))) }]
          : []),
        ...(changed ? await reader.diff("what-changed.diff", changed.from, tree, ["document", ...code]) : []),
      ];
    }
    case "soFar": {
      const files = [
        ...(await reader.documents(null, delivery.tree)),
        ...(await reader.patch(patchName, null, delivery.tree, code)),
      ];
      for (const { step, base, tree } of delivery.drafts) {
        const draft = [
          ...(await reader.documents(base, tree)),
          ...(await reader.patch(`${step}.diff`, base, tree, code)),
        ];
        files.push(...draft.map((file) => ({ ...file, name: `not-passed-${file.name}` })));
      }
      return files;
    }
  }
}

function slug(title: string): string {
  return (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, 6).join("-");
}

class DeliveryReader {
  readonly #workspaces: Workspaces;
  readonly #workspace: TaskWorkspace;
  readonly #formats: Format[];

  constructor(workspaces: Workspaces, workspace: TaskWorkspace, formats: Format[]) {
    this.#formats = formats;
    this.#workspaces = workspaces;
    this.#workspace = workspace;
  }

  async documentPaths(from: TreeRef, to: TreeRef): Promise<string[]> {
    const changes = await this.#workspaces.changes(this.#workspace, from, to);
    return changes
      .filter(({ kind, status }) => kind === "document" && status !== "removed")
      .map(({ path }) => path);
  }

  async documents(from: TreeRef, to: TreeRef): Promise<File[]> {
    return this.files(to, await this.documentPaths(from, to));
  }

  /** Slack has no folders, so a file keeps its folder in its name only where two would clash. */
  async files(tree: TreeRef, paths: string[]): Promise<File[]> {
    const outputs = await outputsOf(paths, this.#formats, (path) =>
      this.#workspaces.read(this.#workspace, tree, path),
    );
    return outputs.map(({ path, bytes }) => {
      const clashes = outputs.some((other) => other.path !== path && basename(other.path) === basename(path));
      return { name: clashes ? path.replaceAll("/", "-") : basename(path), bytes };
    });
  }

  async diff(name: string, from: TreeRef, to: TreeRef, kinds: FileKind[]): Promise<File[]> {
    const text = await this.#workspaces.diff(this.#workspace, from, to, kinds);
    return text === "" ? [] : [{ name, bytes: Buffer.from(text) }];
  }

  async patch(name: string, from: TreeRef, to: TreeRef, kinds: FileKind[]): Promise<File[]> {
    const text = await this.#workspaces.patch(this.#workspace, from, to, kinds);
    return text === "" ? [] : [{ name, bytes: Buffer.from(text) }];
  }
}
