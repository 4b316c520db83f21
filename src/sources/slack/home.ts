import type { KnownBlock, View } from "@slack/types";
import { isWaitedOn } from "../../core/hold.js";
import type { Person } from "../../core/kernel/person.js";
import { refuseChoice } from "../../core/kernel/waiting.js";
import { spentInAll, type Task } from "../../core/task.js";
import { taskLists } from "../../runtime/task-keys.js";
import type { Identity, Outcome } from "../../slack/api.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, bullet, type Line, line, richText, type Span } from "../../slack/cards/lines.js";
import { plain, shortened, taskState } from "../../slack/cards/text.js";
import { en } from "../../text/en/index.js";
import type { Context } from "../context.js";
import { note } from "../replies.js";
import { waysIn } from "./wording.js";

/** One person's tasks, newest first. */
export interface Overview {
  waiting: Task[];
  running: Task[];
  finished: Task[];
}

/** How far back each list is read. */
const ownAtMost = 200;
const holdingAtMost = 500;

/** Null for anyone but a full member. It holds nothing from a channel that the person is not in. */
export async function overviewOf(context: Context, user: string): Promise<Outcome<Overview | null>> {
  const { people, channels, settings } = context;
  const profile = await people.profile(user);
  if (!profile.ok) return profile;
  if (profile.value.standing !== "member") return { ok: true, value: null };
  const joined = await channels.joinedBy(user);
  if (!joined.ok) return joined;

  const visible = (task: Task): boolean => joined.value.has(task.channel.id);
  const own = (await newest(context, taskLists.ofRequester(user), ownAtMost)).filter(visible);
  const hasApprovers = Object.keys({ ...settings.approvers, ...settings.actionApprovers }).length > 0;
  const holding = hasApprovers ? await newest(context, taskLists.holding, holdingAtMost) : [];
  const waiting: Task[] = [];
  for (const task of [...own, ...holding.filter((each) => visible(each) && each.requester !== user)]) {
    if (!task.holds.some(isWaitedOn)) continue;
    const person = await people.identify(user, task.channel.id);
    if (!person.ok) return person;
    if (waitsFor(task, person.value)) waiting.push(task);
  }
  const rest = own.filter((task) => !waiting.includes(task));
  const running = rest.filter(({ phase }) => phase.name !== "ended");
  const endOf = ({ phase }: Task): number => (phase.name === "ended" ? phase.atMs : 0);
  const finished = rest.filter((task) => !running.includes(task)).sort((a, b) => endOf(b) - endOf(a));
  return { ok: true, value: { waiting, running, finished } };
}

async function newest({ tasks }: Context, list: string, limit: number): Promise<Task[]> {
  const entries = await tasks.store.range(list, { limit, descending: true });
  const found = await Promise.all(entries.map(({ member }) => tasks.get(member)));
  return found.flatMap((each) => each?.task ?? []);
}

function waitsFor(task: Task, person: Person): boolean {
  return task.holds
    .filter(isWaitedOn)
    .some(({ id, choices }) => choices.some((choice) => !refuseChoice(task, id, choice, person)));
}

export function threadLink(
  { workspaceUrl }: Identity,
  channel: string,
  thread: string | null,
  title: string,
): Span {
  const url = `${workspaceUrl}archives/${channel}${thread === null ? "" : `/p${thread.replace(".", "")}`}`;
  return { type: "link", url, text: shortened(title, 80) || "Task" };
}

interface Section {
  heading: string;
  lines: Line[];
}

const membersOnly = note("Only full members of this workspace can use Tiller.");

function sections(overview: Overview, identity: Identity, atMost: number): Section[] {
  const row = (task: Task): Line =>
    bullet(
      threadLink(identity, task.channel.id, task.thread, task.title),
      task.channel.name === "" ? "" : ` in #${task.channel.name}`,
      `\n${taskState(task, en)}. Spent ${en.amounts.spend(spentInAll(task))}.`,
    );
  const section = (heading: string, tasks: Task[], none: string, more: boolean): Section => ({
    heading,
    lines: [
      ...(tasks.length === 0 ? [line(none)] : tasks.slice(0, atMost).map(row)),
      ...(more && tasks.length > atMost ? [line(`And ${tasks.length - atMost} more.`)] : []),
    ],
  });
  return [
    section("Waiting for you", overview.waiting, "Nothing needs you.", true),
    section("Running", overview.running, "Nothing is running.", true),
    section("Recently finished", overview.finished, "Nothing yet.", false),
  ];
}

export function overviewMessage(overview: Overview | null, identity: Identity): Message {
  if (!overview) return membersOnly;
  const blocks = sections(overview, identity, 10).flatMap(({ heading, lines }) =>
    richText([line(bold(heading)), ...lines]),
  );
  return { text: "Your tasks", blocks };
}

export function homeView(overview: Overview | null, identity: Identity): View {
  if (!overview) return { type: "home", blocks: membersOnly.blocks };
  const parts = [...sections(overview, identity, 25), { heading: "Start a task", lines: waysIn }].map(
    ({ heading, lines }): KnownBlock[] => [{ type: "header", text: plain(heading) }, ...richText(lines)],
  );
  return {
    type: "home",
    blocks: parts.flatMap((blocks, i) => (i === 0 ? blocks : [{ type: "divider" }, ...blocks])),
  };
}
