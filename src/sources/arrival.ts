import { z } from "zod";

/** The person on whose behalf an input acts, by their Slack id, and where to tell them privately how it went. */
export const Author = z.object({
  user: z.string(),
  /** Null on App Home, or to be told in a direct message. */
  channel: z.string().nullable(),
  /** Set only if the thread has replies: Slack hides a private message in any other. */
  thread: z.string().nullable(),
  responseUrl: z.string().nullable(),
});
export type Author = z.infer<typeof Author>;

/** What the inbox knows of any input. One without an author acts for nobody, and nobody is told of it. */
export const SourceInput = z.looseObject({ kind: z.string(), author: Author.optional() });
export type SourceInput = z.infer<typeof SourceInput>;

export interface Arrival<Input extends SourceInput = SourceInput> {
  /** The same however often the happening is seen, and unlike any other source's. It is kept for three days. */
  key: string;
  /** Inputs of one queue are handled in order. */
  queue: string;
  input: Input;
}

/** The queue of all that feeds a thread's task, from any source. */
export function threadQueue(channel: string, thread: string): string {
  return `${channel}/${thread}`;
}
