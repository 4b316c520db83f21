import { clip } from "../../core/kernel/decision.js";
import type { Turn } from "../../models/model.js";
import { tokensIn, withinTokens } from "../prompts/token-cap.js";
import type { Transcript } from "./transcript.js";

/** Shares of the room for input. With the half that a first turn may take, they leave room to go on. */
const shares = { log: 0.1, latest: 0.25 };
const maxNoteCharacters = 3000;

/** The most that one turn's tool results may take, so that a new conversation can always carry them over. */
export const resultTokensWithin = (inputTokens: number): number => Math.floor(inputTokens * shares.latest);

/**
 * What a new conversation is told of the one before it. Vendors sign their models' reasoning over a
 * whole conversation, so turns cannot be taken out of one. Code makes this, at no cost in calls.
 */
export interface Carried {
  /** The model's own notes, and a line for each call that it made, oldest first. */
  log: string[];
  /** The newest results, oldest first. */
  latest: { call: string; output: string }[];
}

export function carryOver({ log, turns }: Transcript, inputTokens: number): Carried {
  const calls = turns.flatMap((turn) => (turn.from === "model" ? turn.toolCalls : []));
  // Some servers use the same ids in every turn, so a result is paired with its call by its place.
  const results = turns
    .flatMap((turn) => (turn.from === "tools" ? turn.results : []))
    .map(({ output }, i) => ({ call: clip(`${calls[i]?.name} ${calls[i]?.input}`, 160), output }));
  const lines = [...log, ...turns.flatMap((turn, i) => logOf(turn, turns[i + 1]))];
  const room = resultTokensWithin(inputTokens);
  const shortened = results.map((result) => ({ ...result, output: withinTokens(result.output, room - 100) }));
  return {
    log: fitLog(lines, inputTokens * shares.log),
    latest: newest(shortened, room, ({ call, output }) => call + output),
  };
}

const notePrefix = "You wrote: ";

function logOf(turn: Turn, next: Turn | undefined): string[] {
  if (turn.from !== "model") return [];
  const results = next?.from === "tools" ? next.results : [];
  const calls = turn.toolCalls.map(({ name, input }, i) => {
    const failure = results[i]?.failed ? ` failed: ${clip(results[i].output, 160)}` : "";
    return `${name} ${clip(input, 160)}${failure}`;
  });
  return turn.text.trim() === "" ? calls : [notePrefix + clip(turn.text, maxNoteCharacters), ...calls];
}

/** Notes are given room first, since they hold what the model chose to remember. */
function fitLog(lines: string[], tokens: number): string[] {
  const numbered = [...lines.entries()];
  const text = ([, line]: [number, string]): string => line;
  const notes = newest(
    numbered.filter(([, line]) => line.startsWith(notePrefix)),
    tokens * 0.75,
    text,
  );
  const rest = tokens - tokensIn(notes.map(text).join(""));
  const calls = newest(
    numbered.filter(([, line]) => !line.startsWith(notePrefix)),
    rest,
    text,
  );
  return [...notes, ...calls].sort(([a], [b]) => a - b).map(text);
}

/** As many of the last items as fit. */
function newest<Item>(items: Item[], tokens: number, textOf: (item: Item) => string): Item[] {
  let used = 0;
  return items.slice(items.findLastIndex((item) => (used += tokensIn(textOf(item))) > tokens) + 1);
}

export function sizeOf({ system, turns }: Pick<Transcript, "system" | "turns">): number {
  const texts = turns.flatMap((turn) => {
    if (turn.from === "user") return turn.parts.map((part) => (part.type === "text" ? part.text : ""));
    if (turn.from === "tools") return turn.results.map(({ output }) => output);
    return [turn.text, ...turn.toolCalls.map(({ input }) => input)];
  });
  return texts.reduce((sum, text) => sum + tokensIn(text), tokensIn(system));
}
