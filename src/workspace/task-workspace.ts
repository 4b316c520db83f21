import { type Attachment, Material } from "../core/thread/material.js";
import type { Task } from "../core/task.js";
import type { Blobs } from "../store/blobs.js";
import type { TaskWorkspace } from "./workspace.js";

export const messagesFile = "messages.md";

/** An attachment's name in the thread folder. A PDF or Word file appears there as its text. */
export function fileNameOf({ name, text }: Attachment): string {
  const converted = text !== null && /\.(pdf|docx)$/i.test(name);
  return `${name === messagesFile ? "attached-" : ""}${name}${converted ? ".txt" : ""}`;
}

export async function workspaceOf(task: Task, blobs: Blobs): Promise<TaskWorkspace> {
  const material = task.material && (await blobs.read(task.material.ref, Material));
  const attachments = (material?.attachments ?? []).map((file) => [
    fileNameOf(file),
    file.text ?? file.original,
  ]);
  return {
    taskId: task.id,
    blobs,
    base: task.base && { repository: task.base.repository, commit: task.base.commit },
    sandbox: task.sandbox,
    threadFiles: material ? { ...Object.fromEntries(attachments), [messagesFile]: material.thread } : {},
  };
}
