import { code, type Inline, rich, type Span } from "../rich.js";

interface Addressed {
  person: Inline;
}

/** What Tiller says about people's messages, and about its answers to them. */
export const talk = {
  unfoundedChange: ({ count }: { count: number }): string =>
    `Each change needs a constraint, and the number of its reply, from 1 to ${count}.`,
  againstChange: ({ location, problem }: { location: string; problem: string }): string =>
    `Earlier work does not follow what was asked for since. ${location}: ${problem}`,
  useFiles: ({ names }: { names: string[] }): string =>
    `Use the newly attached ${names.join(", ")}, in place of any earlier version.`,
  answerBudgetUsed: ({ setting }: { setting: string }): string =>
    `This could cost more than one message may. Ask for less at once, or ask the operator to raise limits.answerBudget${setting}.`,

  noSuchCommit: ({
    name,
    repository,
    similar,
  }: {
    name: string;
    repository: string;
    similar: string[];
  }): string =>
    `${repository} has no branch, commit or pull request "${name}". ${similar.length > 0 ? `Did you mean ${similar.join(" or ")}?` : "Has it been pushed?"}`,
  whichRepository: ({ name, repositories }: { name: string; repositories: string[] }): string =>
    `Which repository is "${name}" in${repositories.length > 0 ? `: ${repositories.join(" or ")}` : ""}?`,

  hint: ({ person }: Addressed): Span[] => rich`${person}, words do not decide. Use the buttons on the card.`,
  clickWaits:
    "Tiller is reading the replies that came before your click. If they change nothing, it goes ahead.",
  repliesUnread: ({ person }: Addressed): Span[] =>
    rich`${person}, Tiller could not read the replies that came before your click, so the click is still waiting. Click again to go ahead without them.`,
  unanswered: ({ person }: Addressed): Span[] =>
    rich`${person}, Tiller could not answer your question. You can ask again.`,
  unreadableAnswer:
    "Tiller could not read this, so it is no answer. Upload it in another format, or type the answer:",

  answerTitle: "Answer, unreviewed",
  answerNote: "No second model has reviewed this, and nothing was changed.",
  forkNotRun: "Tiller only read it. An answer never runs a fork's code.",
  sources: "Sources, as Tiller found them",
  messageBy: ({ author }: { author: string }): string => `Message from ${author}`,
  notFound: ({ source }: { source: string }): Span[] => rich`Not confirmed. This is not in ${code(source)}`,
  citation: ({ number, source, quote }: { number: number; source: Inline; quote: string }): Span[] =>
    rich`[${number}] ${source}: “${quote}”`,
  spentOnTalk: ({ spent }: { spent: string }): string => `${spent} on messages and answers`,
};
