import type { AskedQuestion, SubjectOf } from "../../core/hold.js";
import { buttonLength, suggestionButtons } from "./controls.js";
import type { HoldContent, Showing } from "./hold-content.js";
import { type Part, rule } from "./layout.js";
import { bold, italic, type Line, line, mention, plainText, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";

const letter = (i: number): string => `Option ${String.fromCodePoint(65 + i)}`;

function standing({ state, assumption }: AskedQuestion): Line {
  switch (state.status) {
    case "open":
      return quote(italic("Tiller would assume: "), phrase(assumption));
    case "answered":
      return quote("✓ ", phrase(state.answer), " — ", mention(state.by));
    case "disputed":
      return quote(bold("People disagree: "), phrase(state.positions));
  }
}

function questionParts(question: AskedQuestion, index: number, { task, holdId }: Showing): Part[] {
  const { text, suggestions, state } = question;
  const labels = suggestions.map((suggestion) => plainText([line(phrase(suggestion))]));
  // A label that Slack would cut short is written out, and its button bears a letter.
  const lettered = labels.some((label) => label.length > buttonLength || label.trim() === "");
  const offered = lettered && task.holds.some(({ id }) => id === holdId);
  const options = offered ? suggestions.map((one, i) => line(bold(`${letter(i)}: `), phrase(one))) : [];
  const buttons = labels.map((label, i) => ({
    label: lettered ? letter(i) : label,
    chosen: state.status === "answered" && state.answer === suggestions[i],
  }));
  const [first, ...rest] = markdown(text);
  const number = bold(`${index + 1}. `);
  const asked =
    first?.kind === "text" ? [line(number, first.spans)] : [line(number), ...(first ? [first] : [])];
  return [
    [...asked, ...rest, ...options],
    [standing(question)],
    ...suggestionButtons({ taskId: task.id, holdId, question: index }, buttons),
    rule,
  ];
}

export function questionsFace({ questions, step }: SubjectOf<"questions">, showing: Showing): HoldContent {
  const one = questions.length === 1;
  const how = questions.some(({ suggestions }) => suggestions.length > 0) ? ", or pick a suggestion" : "";
  return {
    title: `${one ? "A question" : `${questions.length} questions`} ${step ? "from a step" : "before planning"}`,
    ask: `please answer in this thread${how}. Teammates can answer too.`,
    parts: [
      step ? [line("For the step ", bold(step.title), ". Steps that do not depend on it go on.")] : [],
      ...questions.flatMap((question, i) => questionParts(question, i, showing)),
    ],
  };
}
