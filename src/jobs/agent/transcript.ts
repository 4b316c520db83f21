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
  /** What its first turn told of the job's earlier conversations, for the next to build on. */
  log: z.array(z.string()).default(() => []),
});
export type Opening = z.infer<typeof Opening>;

/** A transcript only grows: each blob holds the newest turn and points to the rest. */
const Link = z.union([
  z.object({
    previous: TranscriptRef,
    /** Some of the links before `previous`, newest first, so that they can all be read at once. */
    earlier: z.array(TranscriptRef).default(() => []),
    turn: Turn,
  }),
  Opening,
]);
type Link = z.infer<typeof Link>;

/** A link lists one more than the link before it, and after this many starts again with none. */
const maxEarlier = 15;

export interface Transcript extends Opening {
  ref: TranscriptRef;
  turns: Turn[];
}

export function openTranscript(blobs: Blobs, given: z.input<typeof Opening>): Transcript {
  const opening = Opening.parse(given);
  return { ...opening, ref: addLink(blobs, opening), turns: [] };
}

export function append(blobs: Blobs, transcript: Transcript, turn: Turn): Transcript {
  return { ...transcript, ref: appendTo(blobs, transcript.ref, turn), turns: [...transcript.turns, turn] };
}

export function appendTo(blobs: Blobs, previous: TranscriptRef, turn: Turn): TranscriptRef {
  const link = blobs.peek(previous as Ref<unknown> as Ref<Link>, Link);
  const earlier =
    link && "turn" in link && link.earlier.length < maxEarlier ? [link.previous, ...link.earlier] : [];
  return addLink(blobs, { previous, earlier, turn });
}

export async function lastTurn(blobs: Blobs, ref: TranscriptRef): Promise<Turn | null> {
  const link = await readLink(blobs, ref);
  return "turn" in link ? link.turn : null;
}

export async function readTranscript(blobs: Blobs, ref: TranscriptRef): Promise<Transcript> {
  const turns: Turn[] = [];
  for (let refs = [ref]; ; ) {
    for (const link of await Promise.all(refs.map((next) => readLink(blobs, next)))) {
      if (!("turn" in link)) return { ...link, ref, turns: turns.reverse() };
      turns.push(link.turn);
      refs = [link.previous, ...link.earlier];
    }
  }
}

export async function previousOf(blobs: Blobs, ref: TranscriptRef): Promise<TranscriptRef | null> {
  const link = await readLink(blobs, ref);
  return "turn" in link ? link.previous : null;
}

function addLink(blobs: Blobs, link: Link): TranscriptRef {
  return blobs.add<unknown>(link) as TranscriptRef;
}

function readLink(blobs: Blobs, ref: TranscriptRef): Promise<Link> {
  return blobs.read(ref as Ref<unknown> as Ref<Link>, Link);
}
