import { z } from "zod";
import { Text } from "../../text/sentence.js";
import { BytesRef } from "../kernel/ref.js";

export const Attachment = z.object({
  /** Unique in its thread, and safe as a file name. */
  name: z.string(),
  sizeBytes: z.number(),
  mediaType: z.string(),
  /** The bytes as they were uploaded. */
  original: BytesRef,
  /** The content as UTF-8 bytes. Null for an image. */
  text: BytesRef.nullable(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Unreadable = z.object({
  /** Slack's id for the file. Absent for one that is inside another. */
  id: z.string().optional(),
  name: z.string(),
  reason: Text,
});
export type Unreadable = z.infer<typeof Unreadable>;

/** What people put in the thread. Tiller's own cards are no part of it. */
export const Material = z.object({
  /** The messages in order, as UTF-8 Markdown with authors, times and links. */
  thread: BytesRef,
  attachments: z.array(Attachment),
  unreadable: z.array(Unreadable),
});
export type Material = z.infer<typeof Material>;

/** A thread longer than this reaches roles as digests, one for each part. Workers can still read the original. */
export const digestAboveBytes = 60_000;
export const digestPartBytes = 120_000;

export function partsOf(bytes: number): number {
  return Math.ceil(bytes / digestPartBytes);
}
