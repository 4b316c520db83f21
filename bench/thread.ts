import { buttonsOf, textOf } from "#tiller/playground/slack/reading.js";
import type { LocalSlack } from "#tiller/playground/slack/server.js";
import { until } from "./measure.js";

type Posted = ReturnType<LocalSlack["messages"]>[number];

export interface Thread {
  root: Posted;
  /** Waits for the plan's card. */
  planned(): Promise<unknown>;
  /** Approves and accepts whatever is asked, until the task ends. */
  complete(): Promise<void>;
}

/** The buttons that mark a card as waiting, in order of preference. */
const goAheads = ["Approve all stages", "Approve", "Accept"];

/** Types the slash command in an empty channel, and plays the person in the thread that it opens. */
export async function openThread(slack: LocalSlack, channel: string, request: string): Promise<Thread> {
  await slack.command({ text: request, channel });
  const root = await until(
    () => slack.messages(channel)[0],
    () => "No thread was opened.",
  );
  return threadAt(slack, root);
}

export function threadAt(slack: LocalSlack, root: Posted): Thread {
  const text = (): string => slack.thread(root).map(textOf).join("\n\n");
  const clicked = new Set<string>();

  function offered(): { label: string; card: Posted } | undefined {
    const cards = slack.thread(root).filter(({ ts }) => !clicked.has(ts));
    return goAheads.flatMap((label) =>
      cards.filter((card) => buttonsOf(card).includes(label)).map((card) => ({ label, card })),
    )[0];
  }

  /** The status card, which is Tiller's first message, has buttons for as long as its task lasts. */
  const ended = (): boolean =>
    buttonsOf(slack.thread(root).find(({ user }) => user === slack.botUserId) ?? root).length === 0;

  return {
    root,
    planned: () => until(offered, text),
    async complete() {
      for (;;) {
        const next = await until(() => ended() || offered(), text);
        if (next === true) return;
        clicked.add(next.card.ts);
        await slack.click(next.card, next.label);
      }
    },
  };
}
