import type { Refusal } from "../core/kernel/decision.js";
import { Post, postRef } from "../core/post.js";
import type { Task } from "../core/task.js";
import { actionApproversOf } from "../slack/cards/action-approvers.js";
import type { Message } from "../slack/cards/card.js";
import { refusalText } from "../slack/cards/refusal.js";
import type { Context } from "./context.js";

/** Says why, and who can. */
export async function refusalMessage(
  context: Context,
  refusal: Refusal,
  task: Task | null,
): Promise<Message> {
  const approvers = task && (await context.people.approversOf(task.channel.id));
  const closed =
    task && refusal.reason === "closed" && task.posts.includes(refusal.holdId)
      ? await context.tasks.blobs(task.id).read(postRef(refusal.holdId), Post)
      : null;
  return refusalText(
    refusal,
    {
      task,
      approvers: approvers?.ok ? approvers.value : [],
      actionApprovers: actionApproversOf(task?.holds ?? [], context.settings.actionApprovers),
      closure: closed?.kind === "closedHold" ? closed.closure : null,
    },
    context.t,
  );
}
