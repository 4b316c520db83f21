import { z } from "zod";
import { Ref } from "../../core/kernel/ref.js";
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
const Link = z.union([z.object({ previous: Ref, turn: Turn }), Opening]);

export interface Transcript extends Opening {
  ref: Ref;
  turns: Turn[];
}

export function openTranscript(blobs: Blobs, opening: Opening): Transcript {
  return { ...opening, ref: blobs.add(opening), turns: [] };
}

export function append(blobs: Blobs, transcript: Transcript, turn: Turn): Transcript {
  return { ...transcript, ref: appendTo(blobs, transcript.ref, turn), turns: [...transcript.turns, turn] };
}

export function appendTo(blobs: Blobs, previous: Ref, turn: Turn): Ref {
  return blobs.add({ previous, turn });
}

export async function lastTurn(blobs: Blobs, ref: Ref): Promise<Turn | null> {
  const link = await blobs.read(ref, Link);
  return "turn" in link ? link.turn : null;
}

export async function readTranscript(blobs: Blobs, ref: Ref): Promise<Transcript> {
  const turns: Turn[] = [];
  let link = await blobs.read(ref, Link);
  while ("turn" in link) {
    turns.push(link.turn);
    link = await blobs.read(link.previous, Link);
  }
  return { ...link, ref, turns: turns.reverse() };
}
