import { z } from "zod";
import { type Ref, TranscriptRef } from "../../core/kernel/ref.js";
import { Turn } from "../../models/model.js";
import type { Blobs } from "../../store/blobs.js";

/**
 * What a conversation began with. Vendors sign their models' reasoning over it, so it is kept as it
 * was even if the prompt files change in the middle.
 */
const Opening = z.object({
  model: z.string(),
  system: z.string(),
  tools: z.array(z.object({ name: z.string(), description: z.string() })),
  /** The lessons in its first turn, for the plan's card to name. */
  lessons: z.array(z.string()),
});
export type Opening = z.infer<typeof Opening>;

/** A transcript only grows: each blob holds the newest turn and points to the rest. */
const Link = z.union([z.object({ previous: TranscriptRef, turn: Turn }), Opening]);

export interface Transcript extends Opening {
  ref: TranscriptRef;
  turns: Turn[];
}

export function openTranscript(blobs: Blobs, opening: Opening): Transcript {
  return { ...opening, ref: addLink(blobs, opening), turns: [] };
}

export function append(blobs: Blobs, transcript: Transcript, turn: Turn): Transcript {
  return { ...transcript, ref: appendTo(blobs, transcript.ref, turn), turns: [...transcript.turns, turn] };
}

export function appendTo(blobs: Blobs, previous: TranscriptRef, turn: Turn): TranscriptRef {
  return addLink(blobs, { previous, turn });
}

export async function lastTurn(blobs: Blobs, ref: TranscriptRef): Promise<Turn | null> {
  const link = await readLink(blobs, ref);
  return "turn" in link ? link.turn : null;
}

export async function readTranscript(blobs: Blobs, ref: TranscriptRef): Promise<Transcript> {
  const turns: Turn[] = [];
  let link = await readLink(blobs, ref);
  while ("turn" in link) {
    turns.push(link.turn);
    link = await readLink(blobs, link.previous);
  }
  return { ...link, ref, turns: turns.reverse() };
}

function addLink(blobs: Blobs, link: z.infer<typeof Link>): TranscriptRef {
  return blobs.add<unknown>(link) as TranscriptRef;
}

function readLink(blobs: Blobs, ref: TranscriptRef): Promise<z.infer<typeof Link>> {
  return blobs.read(ref as Ref<unknown> as Ref<z.infer<typeof Link>>, Link);
}

export async function previousOf(blobs: Blobs, ref: TranscriptRef): Promise<TranscriptRef | null> {
  const link = await readLink(blobs, ref);
  return "turn" in link ? link.previous : null;
}
