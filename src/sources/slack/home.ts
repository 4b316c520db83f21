import type { KnownBlock, View } from "@slack/types";
import { approves, isWaitedOn } from "../../core/hold.js";
import type { Person } from "../../core/kernel/person.js";
import { refuseChoice } from "../../core/kernel/waiting.js";
import type { Schedule } from "../../core/schedule/schedule.js";
import { spentInAll, type Task } from "../../core/task.js";
import { taskLists } from "../../runtime/task-keys.js";
import type { Identity, Outcome } from "../../slack/api.js";
import { actionApproversOf } from "../../slack/cards/action-approvers.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, bullet, type Line, line, mention, richText } from "../../slack/cards/lines.js";
import { plain, taskState } from "../../slack/cards/text.js";
import { threadLink } from "../../slack/cards/thread-link.js";
import type { Catalog } from "../../text/en/index.js";
import type { Context } from "../context.js";
import { note } from "../replies.js";
import { scheduleBlocks, schedulesFor } from "../schedule/list.js";
import { waysToStart } from "./wording.js";

/** One person's tasks, newest first. */
export interface Overview {
  waiting: Task[];
  running: Task[];
  finished: Task[];
  /** Also those in a channel that they have left, which they must still be able to delete. */
  schedules: Schedule[];
  /** Who may approve each of the operator's actions. */
  actionApprovers: Record<string, string[]>;
}

/** How far back each list is read. */
const ownAtMost = 200;
const holdingAtMost = 500;
const namedAtMost = 5;

/** Null for anyone but a full member. It holds no task from a channel that the person is not in. */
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
  const schedules = await schedulesFor(context, user, null);
  return {
    ok: true,
    value: { waiting, running, finished, schedules, actionApprovers: settings.actionApprovers },
  };
}

async function newest({ tasks }: Context, list: string, limit: number): Promise<Task[]> {
  const entries = await tasks.store.range(list, { limit, descending: true });
  const found = await Promise.all(entries.map(({ member }) => tasks.get(member)));
  return found.flatMap((each) => each?.task ?? []);
}

function waitsFor(task: Task, person: Person): boolean {
  return task.holds.filter(isWaitedOn).some(({ id, subject, choices }) =>
    // The requester may skip an action, but it waits for whoever can approve it.
    (subject.kind === "action" ? choices.filter(approves) : choices).some(
      (choice) => !refuseChoice(task, id, choice, person),
    ),
  );
}

interface Section {
  heading: string;
  lines: Line[];
}

function sections(overview: Overview, identity: Identity, atMost: number, t: Catalog): Section[] {
  const row = (task: Task): Line => {
    const approvers = actionApproversOf(task.holds, overview.actionApprovers)
      .slice(0, namedAtMost)
      .map(mention);
    return bullet(
      t.home.task({
        link: threadLink(identity, task.channel.id, task.thread, task.title, t),
        channel: task.channel.name,
        state: taskState(task, t),
        spent: t.amounts.spend(spentInAll(task)),
      }),
      approvers.length > 0 ? t.home.approvers({ approvers }) : [],
    );
  };
  const section = (heading: string, tasks: Task[], none: string, more: boolean): Section => ({
    heading,
    lines: [
      ...(tasks.length === 0 ? [line(none)] : tasks.slice(0, atMost).map(row)),
      ...(more && tasks.length > atMost ? [line(t.home.more({ count: tasks.length - atMost }))] : []),
    ],
  });
  return [
    section(t.home.waiting, overview.waiting, t.home.noneWaiting, true),
    section(t.home.running, overview.running, t.home.noneRunning, true),
    section(t.home.finished, overview.finished, t.home.noneFinished, false),
  ];
}

export function overviewMessage(overview: Overview | null, identity: Identity, t: Catalog): Message {
  if (!overview) return note(t.home.membersOnly);
  const blocks = sections(overview, identity, 10, t).flatMap(({ heading, lines }) =>
    richText([line(bold(heading)), ...lines]),
  );
  return { text: t.home.title, blocks };
}

export function homeView(overview: Overview | null, identity: Identity, t: Catalog): View {
  if (!overview) return { type: "home", blocks: note(t.home.membersOnly).blocks };
  const part = (heading: string, blocks: KnownBlock[]): KnownBlock[] => [
    { type: "header", text: plain(heading) },
    ...blocks,
  ];
  const parts = [
    ...sections(overview, identity, 25, t).map(({ heading, lines }) => part(heading, richText(lines))),
    part(t.schedules.heading, scheduleBlocks(overview.schedules, identity, t)),
    part(t.help.start, richText(waysToStart(t))),
  ];
  return {
    type: "home",
    blocks: parts.flatMap((blocks, i) => (i === 0 ? blocks : [{ type: "divider" }, ...blocks])),
  };
}
