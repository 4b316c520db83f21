import { buttonsOf, textOf } from "../dist/playground/slack/reading.js";
import { until } from "./measure.js";

const question = "Use your assumptions";
/** The buttons that mark a card as waiting, in order of preference. */
const goAheads = [question, "Approve all stages", "Approve", "Accept"];

/**
 * Types the slash command in an empty channel, and plays the person in the thread that it opens.
 * @param {import("../src/playground/slack/server.js").LocalSlack} slack
 * @param {string} channel
 * @param {{ request: string, answer?: string | null }} words
 */
export async function openThread(slack, channel, { request, answer }) {
  await slack.command({ text: request, channel });
  const root = await until(
    () => slack.messages(channel)[0],
    () => "No thread was opened.",
  );
  const text = () => slack.thread(root).map(textOf).join("\n\n");
  const clicked = new Set();

  function offered() {
    const cards = slack.thread(root).filter(({ ts }) => !clicked.has(ts));
    return goAheads
      .map((label) => ({ label, card: cards.find((card) => buttonsOf(card).includes(label)) }))
      .find(({ card }) => card);
  }

  /** The status card has buttons for as long as its task lasts. */
  const ended = () => buttonsOf(slack.thread(root)[0]).length === 0;

  return {
    root,
    planned: () => until(offered, text),
    /** Answers, approves and accepts whatever is asked, until the task ends. */
    async complete() {
      while ((await until(() => ended() || offered(), text)) !== true) {
        const { card, label } = offered();
        clicked.add(card.ts);
        // An action that is not the requester's to approve names its approver.
        const { requester, teammate } = slack.people;
        const user = textOf(card).includes(teammate) ? teammate : requester;
        if (label === question) slack.say({ thread: root, text: answer });
        else await slack.click(card, label, { user });
      }
    },
  };
}
