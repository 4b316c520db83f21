import { type Attachment, Material } from "../core/thread/material.js";
import type { Task } from "../core/task.js";
import { formatOf } from "../documents/read/formats.js";
import type { Blobs } from "../store/blobs.js";
import { pageFileName, sourcesOf } from "../store/sources.js";
import type { TaskWorkspace } from "./workspace.js";

export const messagesFile = "messages.md";

/** An attachment's name in the thread folder. A PDF or Office file appears there as its text. */
export function fileNameOf({ name, text }: Attachment): string {
  const format = formatOf(name);
  const converted = text !== null && ["PDF", "Word", "Excel", "PowerPoint"].some((each) => each === format);
  return `${name === messagesFile ? "attached-" : ""}${name}${converted ? ".txt" : ""}`;
}

/** An attachment's tables, each with its path in the thread folder. */
export function tablesOf({ name, tables }: Attachment): (Attachment["tables"][number] & { path: string })[] {
  return tables.map((table) => ({ ...table, path: `${name}.tables/${table.name}` }));
}

export async function workspaceOf(task: Task, blobs: Blobs): Promise<TaskWorkspace> {
  const material = task.material && (await blobs.read(task.material.ref, Material));
  const attachments = (material?.attachments ?? []).flatMap((file) => [
    [fileNameOf(file), file.text ?? file.original],
    ...tablesOf(file).map(({ path, csv }) => [path, csv]),
  ]);
  // Oldest first, so that the file of a page that was read twice holds the newer text.
  const pages = (await sourcesOf(task, blobs))
    .toReversed()
    .flatMap(({ kind, name, text }) => (kind === "page" ? [[pageFileName(name), text]] : []));
  return {
    taskId: task.id,
    blobs,
    base: task.base && { repository: task.base.repository, commit: task.base.commit },
    sandbox: task.sandbox,
    threadFiles: material
      ? { ...Object.fromEntries([...attachments, ...pages]), [messagesFile]: material.thread }
      : {},
  };
}
