import type { JSX } from "preact";
import { buttonsOf, textOf } from "../slack/reading.js";
import { APP, type Channel, type Message } from "../slack/shapes.js";
import type { Example } from "../web-protocol.js";
import { type Client, useClient } from "./client.js";
import { Icon } from "./widgets.js";

/** A card has this button for as long as its question is open. */
const QUESTION_BUTTON = "Use your assumptions";

/** Enough of a text to recognise it by, however a card has marked it up or cut it short. */
const gistOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");
const quotes = (text: string, source: string): boolean => gistOf(text).includes(gistOf(source).slice(0, 40));

let startedAtMs = -Infinity;

export function startExample({ channels, examples, place, go, act }: Client, example: Example): void {
  // The second half of a double click.
  if (performance.now() - startedAtMs < 1000) return;
  startedAtMs = performance.now();
  // In another example's channel, code would be written in that example's repository.
  const usable = channels
    .filter(({ kind, members }) => kind !== "dm" && members.includes(APP.userId))
    .filter(({ id }) => !examples.some((other) => other.channel === id));
  const channel = example.channel ?? (usable.find(({ id }) => id === place.channel) ?? usable[0])?.id ?? "";
  go({ channel });
  void act({ type: "send", channel, text: `/tiller ${example.request.trim()}` });
}

export function Welcome({ channel }: { channel: Channel }): JSX.Element {
  const client = useClient();
  const how =
    channel.kind === "dm" ? (
      <>Send your request as a message here</>
    ) : (
      <>
        Type <code>/tiller</code> and your request, or mention <span class="mention">@Tiller</span> in any
        thread
      </>
    );
  return (
    <div class="welcome">
      <img src="/icon.svg" alt="" />
      <h2>Give Tiller a task</h2>
      <p>
        Tiller turns a thread into a reviewed document or a tested code change. It asks what it needs to know,
        shows you its plan, and waits for your approval.
      </p>
      <div class="examples">
        {client.examples.map((example) => (
          <button key={example.name} type="button" onClick={() => startExample(client, example)}>
            <strong>{example.title}</strong>
            <small>{example.request}</small>
            <span>
              <Icon name="play" /> Run this example
            </span>
          </button>
        ))}
      </div>
      <p class="note">
        {client.playback ? (
          "In playback Tiller can run these examples only. Configure a model to give it tasks of your own."
        ) : (
          <>{how}.</>
        )}
      </p>
    </div>
  );
}

/** Offers an example's answer in its thread, while a question is open and nobody has sent it. */
export function ExampleAnswer({ root, thread }: { root: Message; thread: Message[] }): JSX.Element | null {
  const { examples, requests, act } = useClient();
  const opening = requests[root.ts] ?? thread.slice(0, 2).map(textOf).join(" ");
  const answer = examples.find(({ request }) => quotes(opening, request))?.answer?.trim();
  const asked = thread.flatMap(buttonsOf).includes(QUESTION_BUTTON);
  const answered = answer && thread.some((message) => !message.bot_id && quotes(textOf(message), answer));
  if (!answer || !asked || answered) return null;
  const send = (): void => void act({ type: "send", channel: root.channel, threadTs: root.ts, text: answer });
  return (
    <div class="suggestion">
      <small title={answer}>{answer}</small>
      <button type="button" class="button" onClick={send}>
        Send the example’s answer
      </button>
    </div>
  );
}
