import type { Hold } from "../../core/hold.js";
import { Plan } from "../../core/plan/plan.js";
import { named } from "../../core/policy.js";
import type { Post } from "../../core/post.js";
import type { Task } from "../../core/task.js";
import type { Catalog } from "../../text/en/index.js";
import { joined, type Span } from "../../text/rich.js";
import { say, type Text } from "../../text/sentence.js";
import { actionApproversOf } from "./action-approvers.js";
import { answerParts, answerText } from "./answer.js";
import type { CardSource, File, Message } from "./card.js";
import { calledParts } from "./connections.js";
import { threadLostButtons } from "./controls.js";
import { linkLine } from "./github.js";
import { cutNote, fit, type Part, wholeText } from "./layout.js";
import { bold, bullet, codeBlock, type Line, line, mention, notification, quote, richText } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { stepParts } from "./steps.js";
import { awaited } from "./text.js";
import { unreadHeading } from "./sources.js";

/** A post that is a message of its own, with nothing to decide. */
export type Notice = Exclude<Post, { kind: "closedHold" | "reaction" }>;
type NoticeOf<K> = Extract<Notice, { kind: K }>;

interface Wording {
  /** For the notification, so only Tiller's own words. */
  text: string;
  parts: Part[];
}

const maxMentions = 20;

function addressed(words: Span[], ...more: Line[]): Wording {
  return { text: notification(words), parts: [[line(words), ...more]] };
}

function awaitedPeople(requester: string, holds: Hold[], { actionApprovers }: CardSource): Span[] {
  const approvers = actionApproversOf(holds, actionApprovers).slice(0, maxMentions);
  return joined((approvers.length > 0 ? approvers : [requester]).map(mention), " ");
}

function told(words: string, ...more: Part[]): Wording {
  return { text: words, parts: [[line(words)], ...more] };
}

function acted({ action, outcome, detail, url }: NoticeOf<"acted">, { policy, t }: CardSource): Wording {
  const pullRequest = action.command === null;
  // A pull request that was really opened has an address.
  const rehearsed = pullRequest ? url === null : named(policy.actions, action.name)?.needsNative === false;
  const ending = outcome === "succeeded" && rehearsed ? "rehearsed" : outcome;
  const ended = (name: string | null): string =>
    action.target?.kind === "review"
      ? t.github.reviewEnded({ posted: ending === "succeeded" })
      : pullRequest
        ? t.notices.pullRequestEnded({ outcome: ending })
        : t.notices.actionEnded({ name, outcome: ending });

  return {
    text: ended(null),
    parts: [
      [line(bold(ended(action.name))), linkLine(url ?? "")],
      [pullRequest ? line(say(detail, t)) : codeBlock(say(detail, t).trim())],
    ],
  };
}

async function wordingOf(post: Notice, source: CardSource): Promise<Wording> {
  const { task, blobs, t } = source;
  switch (post.kind) {
    case "reply":
      return {
        text: t.notices.replied,
        parts: [post.unreviewed ? [line(bold(t.talk.answerTitle))] : [], ...answerParts(post, t)],
      };
    case "unanswered":
      return addressed(t.talk.unanswered({ person: mention(post.by) }), quote(say(post.cause, t)));
    case "hint":
      return addressed(t.talk.hint({ person: mention(post.person) }));
    case "repliesUnread":
      return addressed(t.talk.repliesUnread({ person: mention(post.by) }));
    case "dispute":
      return addressed(
        t.notices.dispute({ person: mention(post.decider), question: post.question }),
        quote(phrase(post.positions)),
      );
    case "steered":
      return told(t.notices.steered[post.alters], [quote(phrase(post.constraint))]);
    case "proposal":
      return addressed(
        t.notices.proposal({ person: mention(post.decider) }),
        quote(t.notices.proposed({ by: mention(post.by), change: phrase(post.constraint) })),
      );
    case "unreadable":
      return told(
        post.asAnswer ? t.talk.unreadableAnswer : unreadHeading(post.files, t),
        post.files.map(({ name, reason }) =>
          bullet(t.notices.unreadableFile({ name, reason: say(reason, t) })),
        ),
      );
    case "fileNotices":
      return told(
        t.files.noticesHeading,
        post.files.flatMap(({ name, notices }) =>
          notices.map((notice) => bullet(t.notices.unreadableFile({ name, reason: say(notice, t) }))),
        ),
      );
    case "growth": {
      const { steps } = await blobs.read(post.spec, Plan.pick({ steps: true }));
      return told(
        t.notices.growth({ steps: steps.length }),
        markdown(post.reason),
        ...stepParts(steps, task.stage?.steps ?? [], t),
      );
    }
    case "barred":
      return told(t.notices.barred, [
        codeBlock(post.command),
        line(t.steps.named({ title: phrase(post.step) })),
      ]);
    case "outage":
      return told(t.notices.outage({ hours: post.hours }), [line(say(post.cause, t))]);
    case "reminder": {
      const hold = task.holds.find(({ id }) => id === post.holdId);
      return addressed(
        t.notices.reminder({
          person: awaitedPeople(post.decider, hold ? [hold] : [], source),
          awaited: hold ? awaited(hold, t) : null,
        }),
      );
    }
    case "expired":
      return addressed(t.notices.expired({ person: awaitedPeople(post.decider, task.holds, source) }));
    case "handedOver":
      return addressed(
        t.notices.handedOver({ person: mention(post.to) }),
        line(t.notices.handedOverBy({ by: mention(post.by) })),
      );
    case "repositoryNews":
      return { text: t.github.news, parts: [[line(say(post.text, t)), linkLine(post.url)]] };
    case "called":
      return { text: t.connections.notification, parts: await calledParts(post, source) };
    case "acted":
      return acted(post, source);
    case "cancelled":
      return {
        text: t.notices.cancelled,
        parts: [[line(t.notices.cancelledBy({ by: mention(post.by) }))]],
      };
  }
}

const wholeName = (id: number, { kind }: Notice): string => `${kind}-${id}.md`;

export async function noticeMessage(id: number, post: Notice, source: CardSource): Promise<Message> {
  const { text, parts } = await wordingOf(post, source);
  const { blocks, cut } = fit(parts);
  if (blocks.length === 0) return { text, blocks: richText([line(text)]) };
  return { text, blocks: cut ? [...blocks, cutNote(wholeName(id, post), source.t)] : blocks };
}

/** The notice's whole text, if a message could not hold it. */
export async function noticeOverflow(id: number, post: Notice, source: CardSource): Promise<File[]> {
  const { parts } = await wordingOf(post, source);
  if (!fit(parts).cut) return [];
  return [
    {
      name: wholeName(id, post),
      bytes: Buffer.from(post.kind === "reply" ? answerText(post, source.t) : wholeText(parts)),
    },
  ];
}

export function threadLostMessage({ id, title, channel }: Task, cause: Text, t: Catalog): Message {
  const text = t.notices.threadLost;
  const lines = [
    line(text),
    line(t.notices.threadLostTask({ title, channel: channel.name })),
    quote(say(cause, t)),
    line(t.notices.threadLostRemedy({ command: `tiller export ${id}` })),
  ];
  return { text, blocks: [...fit([lines]).blocks, ...threadLostButtons(id, t)] };
}
