import type { AskedQuestion, SubjectOf } from "../../core/hold.js";
import type { Catalog } from "../../text/en/index.js";
import { buttonLength, suggestionButtons } from "./controls.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import { type Part, rule } from "./layout.js";
import { bold, type Line, line, mention, plainText, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";

const letter = (i: number): string => String.fromCodePoint(65 + i);

function answerLine({ state, assumption }: AskedQuestion, t: Catalog): Line {
  switch (state.status) {
    case "open":
      return quote(t.questions.assumption({ assumption: phrase(assumption) }));
    case "answered":
      return quote("✓ ", phrase(state.answer), " — ", mention(state.by));
    case "disputed":
      return quote(t.questions.disputed({ positions: phrase(state.positions) }));
  }
}

function questionParts(question: AskedQuestion, index: number, { task, holdId, t }: HoldSource): Part[] {
  const { text, suggestions, state } = question;
  const labels = suggestions.map((suggestion) => plainText([line(phrase(suggestion))]));
  // A label that Slack would cut short is written out, and its button bears a letter.
  const lettered = labels.some((label) => label.length > buttonLength || label.trim() === "");
  const offered = lettered && task.holds.some(({ id }) => id === holdId);
  const options = offered
    ? suggestions.map((one, i) => line(t.questions.optionInFull({ letter: letter(i), text: phrase(one) })))
    : [];
  const buttons = labels.map((label, i) => ({
    label: lettered ? t.questions.option({ letter: letter(i) }) : label,
    chosen: state.status === "answered" && state.answer === suggestions[i],
  }));
  const [first, ...rest] = markdown(text);
  const number = bold(`${index + 1}. `);
  const asked =
    first?.kind === "text" ? [line(number, first.spans)] : [line(number), ...(first ? [first] : [])];
  return [
    [...asked, ...rest, ...options],
    [answerLine(question, t)],
    ...suggestionButtons({ taskId: task.id, holdId, question: index }, buttons),
    rule,
  ];
}

export function questionsContent(
  { questions, step }: SubjectOf<"questions">,
  source: HoldSource,
): HoldContent {
  const { t } = source;
  return {
    title: t.questions.title({ count: questions.length, fromStep: step !== null }),
    ask: t.questions.ask({ suggested: questions.some(({ suggestions }) => suggestions.length > 0) }),
    parts: [
      step ? [line(t.questions.forStep(step))] : [],
      ...questions.flatMap((question, i) => questionParts(question, i, source)),
    ],
  };
}
