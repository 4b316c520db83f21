import type { Catalog } from "../text/en/index.js";
import type { Text } from "../text/sentence.js";

/** A figure as people read it, such as "First-pass rate" and "62% (31 of 50 steps)". */
export interface Figure {
  label: string;
  value: string;
}

export interface Lesson {
  id: string;
  text: Text;
  atMs: number;
}

export interface Failure {
  taskId: string;
  title: string;
  thread: string | null;
  /** The stuck step's title; null for a task that failed as a whole. */
  step: string | null;
  diagnosis: Text;
  atMs: number;
}

/** What Tiller has learnt and measured, as far as one channel may know of it. */
export interface ChannelReports {
  stats(channel: string, t?: Catalog): Promise<Figure[]>;
  /** Newest first. */
  lessons(channel: string, limit: number): Promise<Lesson[]>;
  /** False if the channel has no such lesson. */
  deleteLesson(channel: string, id: string): Promise<boolean>;
  /** Newest first. */
  failures(channel: string, limit: number): Promise<Failure[]>;
}
