import { Plan } from "../../core/plan/plan.js";
import { named, type Policy } from "../../core/policy.js";
import type { Post } from "../../core/post.js";
import type { Task } from "../../core/task.js";
import { say } from "../../text/sentence.js";
import type { CardSource, File, Message } from "./card.js";
import { threadLostButtons } from "./controls.js";
import { cutNote, fit, type Part, wholeText } from "./layout.js";
import { bold, bullet, code, codeBlock, type Line, line, mention, quote, richText } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { stepParts } from "./steps.js";
import { awaited, counted } from "./text.js";

/** A post that is a message of its own, with nothing to decide. */
export type Notice = Exclude<Post, { kind: "closedHold" | "reaction" }>;
type NoticeOf<K> = Extract<Notice, { kind: K }>;

interface Wording {
  /** For the notification, so only Tiller's own words. */
  text: string;
  parts: Part[];
}

function addressed(person: string, words: string, ...more: Line[]): Wording {
  return { text: `<@${person}>, ${words}`, parts: [[line(mention(person), `, ${words}`), ...more]] };
}

function told(words: string, ...more: Part[]): Wording {
  return { text: words, parts: [[line(words)], ...more] };
}

const consequences = {
  nothing: "Noted. The work goes on, and follows this from now on:",
  plan: "Noted. A new plan will follow for approval, with this change:",
  brief: "Noted. Tiller will look at the request again, with this change:",
};

function acted({ action, outcome, detail, url }: NoticeOf<"acted">, policy: Policy): Wording {
  const pullRequest = action.command === null;
  // A pull request that was really opened has an address.
  const rehearsed = pullRequest ? url === null : named(policy.actions, action.name)?.needsNative === false;
  const endings = {
    succeeded: rehearsed ? "was only rehearsed" : pullRequest ? "is ready" : "succeeded",
    failed: "failed",
    unknown: "began, and its outcome is unknown",
  };
  const ending = ` ${endings[outcome]}.`;
  const linkable = url !== null && /^https?:\/\/\S{1,2000}$/.test(url);
  const what = pullRequest ? "The pull request" : "The action";
  return {
    text: `${what}${ending}`,
    parts: [
      [
        line(bold(`${what}${pullRequest ? "" : ` ${action.name}`}${ending}`)),
        line(linkable ? { type: "link", url } : (url ?? "")),
      ],
      [pullRequest ? line(say(detail)) : codeBlock(say(detail).trim())],
    ],
  };
}

async function wordingOf(post: Notice, { task, blobs, policy }: CardSource): Promise<Wording> {
  switch (post.kind) {
    case "reply":
      return { text: "Tiller replied.", parts: [markdown(post.text)] };
    case "dispute":
      return addressed(
        post.decider,
        `people disagree on question ${post.question}. Your answer settles it.`,
        quote(phrase(post.positions)),
      );
    case "steered":
      return told(consequences[post.alters], [quote(phrase(post.constraint))]);
    case "proposal":
      return addressed(
        post.decider,
        "a teammate suggests a change. To make it, mention Tiller and say so.",
        quote(mention(post.by), ": ", phrase(post.constraint)),
      );
    case "unreadable":
      return told(
        `Tiller could not read ${counted(post.files.length, "file")}, and goes on without:`,
        post.files.map(({ name, reason }) => bullet(code(name), `: ${reason}`)),
      );
    case "growth": {
      const { steps } = await blobs.read(post.spec, Plan.pick({ steps: true }));
      return told(
        `Tiller added ${counted(steps.length, "step")} to this stage.`,
        markdown(post.reason),
        ...stepParts(steps, task.stage?.steps ?? []),
      );
    }
    case "barred":
      return told("A command failed twice on unchanged files, and is not tried again until they change.", [
        codeBlock(post.command),
        line("Step: ", phrase(post.step)),
      ]);
    case "reminder": {
      const hold = task.holds.find(({ id }) => id === post.holdId);
      return addressed(
        post.decider,
        `this task is still waiting for ${hold ? awaited(hold) : "a decision"}.`,
      );
    }
    case "expired":
      return addressed(
        post.decider,
        "this task has paused, because nobody decided in time. Decide on the waiting card, or press Resume on the status card.",
      );
    case "handedOver":
      return addressed(
        post.to,
        "this task is now yours to decide.",
        line("Handed over by ", mention(post.by), "."),
      );
    case "acted":
      return acted(post, policy);
    case "cancelled":
      return {
        text: "The task was cancelled.",
        parts: [
          [line(mention(post.by), " cancelled this task. Any files that it had made are in this thread.")],
        ],
      };
  }
}

const wholeName = (id: number, { kind }: Notice): string => `${kind}-${id}.md`;

export async function noticeMessage(id: number, post: Notice, source: CardSource): Promise<Message> {
  const { text, parts } = await wordingOf(post, source);
  const { blocks, cut } = fit(parts);
  if (blocks.length === 0) return { text, blocks: richText([line(text)]) };
  return { text, blocks: cut ? [...blocks, cutNote(wholeName(id, post))] : blocks };
}

/** The notice's whole text, if a message could not hold it. */
export async function noticeOverflow(id: number, post: Notice, source: CardSource): Promise<File[]> {
  const { parts } = await wordingOf(post, source);
  if (!fit(parts).cut) return [];
  return [
    { name: wholeName(id, post), bytes: Buffer.from(post.kind === "reply" ? post.text : wholeText(parts)) },
  ];
}

export function threadLostMessage({ id, title, channel }: Task, cause: string): Message {
  const text = "Your task is paused, because Tiller cannot post in its thread.";
  const lines = [
    line(text),
    line(bold(title), ` in #${channel.name}`),
    quote(cause),
    line(
      "If that can be put right, resume the task afterwards. If not, cancel it: whoever runs Tiller can still get its work with ",
      code(`tiller export ${id}`),
      ".",
    ),
  ];
  return { text, blocks: [...fit([lines]).blocks, ...threadLostButtons(id)] };
}
