import { bold, type Inline, italic, rich, type Span } from "../rich.js";

/** The card that asks the thread's people. */
export const questions = {
  title: ({ count, fromStep }: { count: number; fromStep: boolean }): string =>
    `${count === 1 ? "A question" : `${count} questions`} ${fromStep ? "from a step" : "before planning"}`,
  ask: ({ suggested }: { suggested: boolean }): string =>
    `please answer in this thread${suggested ? ", or pick a suggestion" : ""}. Teammates can answer too.`,
  forStep: ({ title }: { title: string }): Span[] =>
    rich`For the step ${bold(title)}. Steps that do not depend on it go on.`,
  option: ({ letter }: { letter: string }): string => `Option ${letter}`,
  optionInFull: ({ letter, text }: { letter: string; text: Inline }): Span[] =>
    rich`${bold(`Option ${letter}: `)}${text}`,
  assumption: ({ assumption }: { assumption: Inline }): Span[] =>
    rich`${italic("Tiller would assume: ")}${assumption}`,
  disputed: ({ positions }: { positions: Inline }): Span[] => rich`${bold("People disagree: ")}${positions}`,
};
