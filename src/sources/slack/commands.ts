import { z } from "zod";
import { findMessageLink } from "../../slack/reading/link.js";
import { finish, type Handled, type Handling } from "../handling.js";
import { refusalMessage } from "../refusals.js";
import { inviteMessage, note, type Reply } from "../replies.js";
import { schedulesFor, schedulesMessage } from "../schedule/list.js";
import { overviewMessage, overviewOf } from "./home.js";
import type { InputOf } from "./input.js";
import { failuresMessage, lessonsMessage, statsMessage } from "./reports.js";
import { start, startOrMention, textOf } from "./requests.js";
import { helpMessage } from "./wording.js";

const listedAtMost = 15;

export async function handleCommand(
  handling: Handling,
  { author, text }: InputOf<"command">,
): Promise<Handled> {
  const { reports, api, t } = handling;
  const { user, channel } = author;
  switch (text.trim().toLowerCase()) {
    case "":
    case "help":
      return finish(handling, helpMessage(t));
    case "list": {
      const overview = await overviewOf(handling, user);
      return overview.ok ? finish(handling, overviewMessage(overview.value, api.identity, t)) : overview;
    }
    case "schedules":
      return report(handling, author, async () =>
        schedulesMessage(await schedulesFor(handling, user, channel), api.identity, t),
      );
    case "stats":
      return report(handling, author, async () => statsMessage(await reports.stats(channel, t), t));
    case "lessons":
      return report(handling, author, async () =>
        lessonsMessage(await reports.lessons(channel, listedAtMost), t),
      );
    case "failures":
      return report(handling, author, async () =>
        failuresMessage(await reports.failures(channel, listedAtMost), channel, api.identity, t),
      );
    default:
      return request(handling, author, text);
  }
}

export function handleLessonDeletion(
  handling: Handling,
  { author, lesson }: InputOf<"deleteLesson">,
): Promise<Handled> {
  return report(handling, author, async () => {
    const { reports, t } = handling;
    const deleted = await reports.deleteLesson(author.channel, lesson);
    const { text, blocks } = note(t.replies[deleted ? "lessonDeleted" : "lessonAlreadyDeleted"]);
    const rest = await reports.lessons(author.channel, listedAtMost);
    return {
      text,
      blocks: [...blocks, ...(rest.length > 0 ? lessonsMessage(rest, t).blocks : [])],
      replaces: true,
    };
  });
}

type Asker = { user: string; channel: string };

/** What Tiller knows of a channel is for full members who are in it. */
async function report(
  handling: Handling,
  { user, channel }: Asker,
  answer: () => Promise<Reply>,
): Promise<Handled> {
  const profile = await handling.people.profile(user);
  if (!profile.ok) return profile;
  if (profile.value.standing !== "member")
    return finish(handling, await refusalMessage(handling, { reason: "notMember" }, null));
  const joined = await handling.channels.joinedBy(user);
  if (!joined.ok) return joined;
  return finish(handling, joined.value.has(channel) ? await answer() : inviteMessage(handling.t));
}

async function request(handling: Handling, { user, channel }: Asker, typed: string): Promise<Handled> {
  const { api } = handling;
  const link = findMessageLink(typed, api.identity);
  // Further on in a request, a link to another channel is only something that it mentions.
  if (!link || (link.channel !== channel && !typed.trimStart().startsWith(link.written)))
    return start(handling, {
      user,
      channel,
      thread: null,
      message: null,
      text: await textOf(handling, { text: typed }),
    });
  if (link.channel !== channel) return finish(handling, note(handling.t.replies.otherChannel));

  const ts = link.thread ?? link.ts;
  const read = await api.call("conversations.replies", { channel, ts, limit: 1 });
  if (!read.ok && read.kind !== "refused") return read;
  if (!read.ok) {
    const gone = read.error === "thread_not_found";
    return finish(handling, gone ? note(handling.t.replies.deadLink) : inviteMessage(handling.t));
  }
  const thread = z.string().catch(ts).parse(read.value.messages?.[0]?.thread_ts);
  const text =
    (await textOf(handling, { text: typed.replace(link.written, "") })) || handling.t.replies.takeUpThread;
  return startOrMention(handling, { user, channel, thread, message: null, text });
}
