import { PLAYBACK_ERROR } from "../models/faults.js";
import type { CallLabel } from "../models/model.js";
import { type Example, placeKeys, type StoredAnswer } from "./playback-examples.js";
import type { VendorAnswer, VendorCall } from "./vendors/call.js";
import { startVendorServer, type VendorServer } from "./vendors/server.js";

export { type Example, loadExamples } from "./playback-examples.js";

/** In a stored answer, stands for the number of the reply that holds answer.md. */
const REPLY_NUMBER = "$reply";

/** In a stored footnote, stands for the link of the message that holds the quotation. Links differ between workspaces. */
const MESSAGE_LINK = /\$message(?= "(.+)")/g;

const REMEDY =
  "to use a real model, set ANTHROPIC_API_KEY, OPENAI_API_KEY or TILLER_MODEL and start Tiller again";

/** What every example answers unless it has its own. Playback cannot read, so it says so, and changes nothing. */
const DEFAULTS: StoredAnswer[] = [
  {
    role: "reply-reader",
    json: {
      changes: [],
      decidesInWords: false,
      reply: `This is playback, which cannot read replies, so the example goes on unchanged; ${REMEDY}.`,
    },
  },
  {
    role: "navigator-mention",
    json: {
      intent: "question",
      reply: `This is playback, which cannot read new messages; ${REMEDY}.`,
      constraint: "",
      alters: "nothing",
    },
  },
];

/** Serves the examples' stored answers. It remembers nothing, so retries, restarts and parallel tasks all work. */
export function startPlayback(options: {
  port?: number | undefined;
  examples: Example[];
}): Promise<VendorServer> {
  return startVendorServer({
    port: options.port,
    record: false,
    answer: (call) => play(options.examples, call),
  });
}

export function play(examples: Example[], { prompt, label, turns }: VendorCall): VendorAnswer {
  const example = recognise(examples, prompt);
  if (!example || !label) {
    return outside(`which can answer only its examples (${examples.map(({ name }) => name).join(", ")})`);
  }
  const reply = answeringReply(example, prompt);
  const answer = choose([...example.answers, ...DEFAULTS], {
    ...label,
    answered: reply !== null,
    attached: /_thread\/(?!messages\.md)\S/.test(prompt),
    feedback: prompt.includes("\n# Feedback to deal with\n"),
  });
  if (!answer) {
    const place = (["stage", "step", "round", "turn"] as const)
      .filter((key) => label[key] !== "")
      .map((key) => `${key} ${label[key]}`);
    return outside(
      `and the example ${example.name} has no answer for the ${label.role} at ${place.join(", ")}`,
    );
  }
  const text =
    answer.json === undefined
      ? (answer.text ?? "")
      : JSON.stringify(answer.json, (_key, value) => (value === REPLY_NUMBER ? reply : value));
  const linked = (_key: string, value: unknown): unknown =>
    typeof value === "string"
      ? value.replaceAll(MESSAGE_LINK, (_mark, quote: string) => linkBefore(quote, turns))
      : value;
  return JSON.parse(JSON.stringify({ text, toolCalls: answer.tools ?? [] }), linked) as VendorAnswer;
}

/** A message is shown to a model with its link above it. */
function linkBefore(quote: string, turns: VendorCall["turns"]): string {
  const read = turns
    .flatMap((turn) => (turn.from === "tools" ? turn.results.map(({ output }) => output) : []))
    .join("\n");
  const before = read.slice(0, Math.max(0, read.indexOf(quote)));
  return before.match(/^https?:\S+\/archives\/\S+$/gm)?.at(-1) ?? "a message that is gone";
}

function outside(reason: string): VendorAnswer {
  return {
    fault: "http",
    status: 400,
    type: PLAYBACK_ERROR,
    message: `This is playback, ${reason}; ${REMEDY}.`,
  };
}

/** Letters and digits alone, so that Slack's markup, entities and JSON's escapes make no difference. */
function letters(text: string): string {
  return text.toLowerCase().replace(/&(amp|lt|gt|quot|#\d+);|\\+[nrt]|[^\p{L}\p{N}]/gu, "");
}

/** A thread may mention several examples. The longest match wins, so a whole request beats a phrase. */
function recognise(examples: Example[], prompt: string): Example | undefined {
  const said = letters(prompt);
  return examples
    .flatMap((example) =>
      [example.request, ...example.recognise].map((text) => ({ example, sign: letters(text) })),
    )
    .filter(({ sign }) => said.includes(sign))
    .sort((a, b) => b.sign.length - a.sign.length)[0]?.example;
}

/** The number of the reply that gives the example's answer, among whatever else was said. */
function answeringReply({ answer }: Example, prompt: string): number | null {
  const replies = prompt.split('<material name="reply">').slice(1);
  const at =
    answer === null ? -1 : replies.findLastIndex((reply) => letters(reply).includes(letters(answer)));
  return at < 0 ? null : at + 1;
}

/** The matching answer that gives the most keys; among equals, the first in the file. */
function choose(
  answers: StoredAnswer[],
  label: CallLabel & { answered: boolean; attached: boolean; feedback: boolean },
): StoredAnswer | undefined {
  const given = (answer: StoredAnswer): (typeof placeKeys)[number][] =>
    placeKeys.filter((key) => answer[key] !== undefined);
  return answers
    .filter(
      (answer) => answer.role === label.role && given(answer).every((key) => answer[key] === label[key]),
    )
    .sort((a, b) => given(b).length - given(a).length)[0];
}
