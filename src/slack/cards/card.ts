import type { KnownBlock } from "@slack/types";
import type { Delivery } from "../../core/deliver/delivery.js";
import type { Policy } from "../../core/policy.js";
import type { Task } from "../../core/task.js";
import type { Blobs } from "../../store/blobs.js";
import type { Catalog } from "../../text/en/index.js";
import { catalogFor } from "../../text/languages.js";

/** `text` is the notification's wording. */
export interface Message {
  text: string;
  blocks: KnownBlock[];
}

export interface File {
  name: string;
  bytes: Buffer;
}

export type Content =
  | ({ kind: "message" } & Message)
  /** Shared in the thread once. There may be no files. */
  | { kind: "upload"; files: File[] }
  | { kind: "reaction"; message: string; emoji: string }
  /** A direct message, sent once. */
  | ({ kind: "direct"; person: string } & Message);

/** One thing that a task's thread should show. */
export interface Card {
  /** The same for as long as it is the same message. The status card's is `status`, and it comes first. */
  key: string;
  kind: Content["kind"];
  /** What a message is: `status`, or its kind of hold or notice. Its metadata says so, in any wording. */
  about?: string;
  /** For the notice that Slack will not take another card, that card's key. */
  standsInFor?: string;
  /** `hold` is a card that waits for a person, or the files that they need to decide. */
  urgency: "hold" | "notice" | "progress";
  /** Equal stamps mean equal content, so that an unchanged card is never rendered again. */
  stamp: string;
  render(): Promise<Content>;
}

export interface CardSource {
  task: Task;
  blobs: Blobs;
  policy: Policy;
  /** The catalog for the task's language. */
  t: Catalog;
  /** Ids of the people and user groups who may approve each action, for its card to name. */
  actionApprovers?: Record<string, string[]>;
  /** Makes the files of the delivery in the hold or post with this id. */
  files(delivery: Delivery, id: number): Promise<File[]>;
}

export function catalogOf({ language }: Task): Catalog {
  return catalogFor(language);
}
