import { type Inline, joined, type Span } from "../rich.js";

export function counted(count: number, noun: string, plural: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** For a count that can run to thousands. */
export function grouped(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

export const anyOf = (people: Inline[]): Span[] => joined(people, " or ");
