import { buttonsOf, textOf } from "../dist/playground/slack/reading.js";
import { until } from "./measure.js";

/** In order of preference. */
const goAheads = ["Approve all stages", "Approve", "Accept"];

/**
 * Types the slash command in an empty channel, and plays the person in the thread that it opens.
 * @param {import("../src/playground/slack/server.js").LocalSlack} slack
 * @param {string} channel
 * @param {string} request
 */
export async function openThread(slack, channel, request) {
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
    /** Approves and accepts whatever is asked, until the task ends. */
    async complete() {
      while ((await until(() => ended() || offered(), text)) !== true) {
        const { card, label } = offered();
        clicked.add(card.ts);
        await slack.click(card, label);
      }
    },
  };
}
