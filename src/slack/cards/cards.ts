import { createHash } from "node:crypto";
import type { Hold } from "../../core/hold.js";
import { Post, postRef } from "../../core/post.js";
import type { Task } from "../../core/task.js";
import type { Card, CardSource, File, Message } from "./card.js";
import { type Held, holdMessage, holdOverflow, reasonOverflow } from "./hold.js";
import { type Notice, noticeMessage, noticeOverflow, threadLostMessage } from "./notices.js";
import { requestOverflow, statusContent, statusMessage } from "./status.js";

function hash(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}

export function statusStamp(task: Task): string {
  return hash(statusContent(task));
}

function message(
  key: string,
  about: string,
  urgency: Card["urgency"],
  stamp: string,
  render: () => Promise<Message>,
): Card {
  return {
    key,
    about,
    kind: "message",
    urgency,
    stamp,
    render: async () => ({ kind: "message", ...(await render()) }),
  };
}

function upload(key: string, urgency: Card["urgency"], files: () => Promise<File[]>): Card {
  return {
    key,
    kind: "upload",
    urgency,
    stamp: "final",
    render: async () => ({ kind: "upload", files: await files() }),
  };
}

/** Of all that an open hold shows, only the answers to its questions change. */
function answersStamp({ subject }: Hold): string {
  return subject.kind === "questions" ? `:${hash(subject.questions.map(({ state }) => state))}` : "";
}

function holdCards(held: Held, source: CardSource): Card[] {
  const { hold, closure } = held;
  const { id, subject } = hold;
  const urgency = closure ? "notice" : "hold";
  const delivery = "delivery" in subject && closure?.how !== "outdated" ? subject.delivery : null;
  const stamp = closure ? "closed" : `open:${source.task.requester}${answersStamp(hold)}`;
  const reasoned = closure?.how === "settled" && closure.detail !== "";
  return [
    ...(delivery ? [upload(`${id}:files`, urgency, () => source.files(delivery, id))] : []),
    upload(`${id}:whole${answersStamp(hold)}`, urgency, () => holdOverflow(hold, source)),
    message(`${id}`, subject.kind, urgency, stamp, () => holdMessage(held, source)),
    ...(reasoned ? [upload(`${id}:reason`, "notice", async () => reasonOverflow(held))] : []),
  ];
}

function noticeCards(id: number, post: Notice, source: CardSource): Card[] {
  return [
    ...(post.kind === "cancelled"
      ? [upload(`${id}:files`, "notice", () => source.files(post.delivery, id))]
      : []),
    upload(`${id}:whole`, "notice", () => noticeOverflow(id, post, source)),
    message(`${id}`, post.kind, "notice", "final", () => noticeMessage(id, post, source)),
  ];
}

async function postCards(id: number, source: CardSource): Promise<Card[]> {
  const post = await source.blobs.read(postRef(id), Post);
  if (post.kind === "closedHold") return holdCards(post, source);
  if (post.kind !== "reaction") return noticeCards(id, post, source);
  const content = { kind: "reaction", message: post.message, emoji: "+1" } as const;
  return [
    { key: `${id}`, kind: "reaction", urgency: "progress", stamp: "final", render: async () => content },
  ];
}

function threadLostCards({ task, t }: CardSource): Card[] {
  if (task.paused?.why !== "threadLost") return [];
  const { atMs, cause } = task.paused;
  const render: Card["render"] = async () => ({
    kind: "direct",
    person: task.requester,
    ...threadLostMessage(task, cause, t),
  });
  return [{ key: `lost:${atMs}`, kind: "direct", urgency: "hold", stamp: "final", render }];
}

/** Everything that a task's thread should show, in order. */
export async function cardsOf(source: CardSource): Promise<Card[]> {
  const { task } = source;
  const posted = await Promise.all(
    task.posts.map(async (id) => ({ id, cards: await postCards(id, source) })),
  );
  const open = task.holds.map((hold) => ({ id: hold.id, cards: holdCards({ hold, closure: null }, source) }));
  return [
    message("status", "status", "progress", statusStamp(task), () => statusMessage(source)),
    upload("request", "notice", () => requestOverflow(source)),
    ...[...posted, ...open].toSorted((a, b) => a.id - b.id).flatMap(({ cards }) => cards),
    ...threadLostCards(source),
  ];
}
