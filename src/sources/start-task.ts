import type { Requested } from "../core/events.js";
import { createHash } from "node:crypto";
import type { Channel as TaskChannel } from "../core/thread/channel.js";
import type { Message } from "../slack/cards/card.js";
import type { Channel } from "../slack/channels.js";
import { began, type Beginning } from "./beginning.js";
import { finish, finishing, type Handled, type Handling } from "./handling.js";
import { refusalMessage } from "./refusals.js";
import { inviteMessage, note, withRequest } from "./replies.js";

export interface NewTask {
  /** Its requester. */
  user: string;
  channel: string;
  /** Null for a thread that Tiller is to open. */
  thread: string | null;
  text: string;
  /** Left out for a new thread, all of which is input. */
  beginning?: Beginning;
  conversation?: Requested["conversation"];
  /** Sent privately once the task is made. */
  confirmation?: Message | null;
  /** A refusal quotes the request, which would otherwise be lost. */
  echoesIfRefused?: boolean;
}

export function taskChannel({ id, name, external }: Channel): TaskChannel {
  return { id, name: name ?? "", shared: external };
}

/** The same input always makes the same task. Lower-case letters and digits suit an address and a branch. */
export function taskIdOf(key: string): string {
  const hash = createHash("sha256").update(key).digest().readBigUInt64BE();
  return hash.toString(36).padStart(10, "0").slice(-10);
}

/** Makes a task and takes the input off its queue in one commit, or tells the person why not. */
export async function startTask(handling: Handling, request: NewTask): Promise<Handled> {
  const { tasks, people, channels, entry } = handling;
  const { user, thread, text, beginning, confirmation = null } = request;
  const refuse = (why: Message): Promise<void> =>
    finish(handling, request.echoesIfRefused ? withRequest(why, text, handling.t) : why);

  const channel = await channels.info(request.channel);
  if (!channel.ok && channel.kind !== "refused") return channel;
  if (!channel.ok || !channel.value.botIsMember) return refuse(inviteMessage(handling.t));
  if (channel.value.archived) return refuse(note(handling.t.replies.archived));
  const by = await people.identify(user, request.channel);
  if (!by.ok) return by;
  if (by.value.standing === "bot") return finish(handling, null);

  const taskId = taskIdOf(entry.key);
  const created = await tasks.create(
    {
      type: "requested",
      taskId,
      by: by.value,
      text,
      channel: taskChannel(channel.value),
      thread,
      conversation: request.conversation,
    },
    {
      async also() {
        const commit = await finishing(handling, confirmation);
        if (!commit || !beginning) return commit;
        return { ...commit, records: [...(commit.records ?? []), began(taskId, beginning)] };
      },
    },
  );
  if (created.ok) return;
  const { refusal } = created;
  // The next try finds the task that came first.
  if (refusal.reason === "superseded") return { ok: false, kind: "limited", retryAfterMs: 0 };
  return refuse(await refusalMessage(handling, refusal, null));
}
