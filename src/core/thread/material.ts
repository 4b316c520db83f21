import { z } from "zod";
import { Text } from "../../text/sentence.js";
import { Source } from "../evidence/source.js";
import { BytesRef } from "../kernel/ref.js";

/** A workbook's sheet, or a delimited text, as data that a script can read. */
const Table = z.object({
  /** Unique in its attachment, and safe as a file name. */
  name: z.string(),
  csv: BytesRef,
  /** Its size, and whatever was left out of it or converted. */
  about: z.string(),
});

export const Attachment = z.object({
  /** Unique in its thread, and safe as a file name. */
  name: z.string(),
  sizeBytes: z.number(),
  mediaType: z.string(),
  /** The bytes as they were uploaded. */
  original: BytesRef,
  /** The content as UTF-8 bytes. Null for an image. */
  text: BytesRef.nullable(),
  tables: z.array(Table).default([]),
  /** What was assumed in reading it, and which parts were not read. */
  notices: z.array(Text).default([]),
  /** Set if it is a page that a member linked to. */
  page: Source.optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const Unreadable = z.object({
  /** Slack's id for the file. Absent for one that is inside another, and for a link. */
  id: z.string().optional(),
  name: z.string(),
  reason: Text,
});
export type Unreadable = z.infer<typeof Unreadable>;

/** What the thread is told about a file that was read. */
export const FileNotices = z.object({ name: z.string(), notices: z.array(Text) });
export type FileNotices = z.infer<typeof FileNotices>;

/** What people put in the thread. Tiller's own cards are no part of it. */
export const Material = z.object({
  /** The messages in order, as UTF-8 Markdown with authors, times and links. */
  thread: BytesRef,
  attachments: z.array(Attachment),
  unreadable: z.array(Unreadable),
  /** The web addresses that members wrote, oldest first. */
  links: z.array(z.string()).default([]),
  /** The name of each file that need not be downloaded again, by its id and version in Slack. */
  fetched: z.record(z.string(), z.string()).default({}),
});
export type Material = z.infer<typeof Material>;

/** A thread longer than this reaches roles as digests, one for each part. Workers can still read the original. */
export const digestAboveBytes = 60_000;
export const digestPartBytes = 120_000;

export function partsOf(bytes: number): number {
  return Math.ceil(bytes / digestPartBytes);
}
