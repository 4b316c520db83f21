import { z } from "zod";

declare const holds: unique symbol;

/** Names one of a task's immutable blobs, which holds a `T`. The core never looks inside. */
export type Ref<T> = string & { readonly [holds]: T };

export function refTo<T>(): z.ZodType<Ref<T>> {
  return z.string() as unknown as z.ZodType<Ref<T>>;
}

export const TextRef = refTo<string>();

/** A file's content. */
export type BytesRef = Ref<Uint8Array>;
export const BytesRef = refTo<Uint8Array>();

/** Only the code that talks to models knows what is in these two. */
export type TranscriptRef = Ref<"transcript">;
export const TranscriptRef = refTo<"transcript">();
export type CallRef = Ref<"call">;
export const CallRef = refTo<"call">();
