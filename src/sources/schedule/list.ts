import type { Button, KnownBlock } from "@slack/types";
import { Control, type Schedule } from "../../core/schedule/schedule.js";
import type { Identity } from "../../slack/api.js";
import type { Message } from "../../slack/cards/card.js";
import { bold, type Inline, line, mention, richText, type Span } from "../../slack/cards/lines.js";
import { plain } from "../../slack/cards/text.js";
import { threadLink } from "../../slack/cards/thread-link.js";
import type { Catalog } from "../../text/en/index.js";
import type { Context } from "../context.js";
import { listSchedules, scheduleLists } from "./records.js";

const readAtMost = 200;
/** Each takes two of a message's 50 blocks. */
const shownAtMost = 20;
const actionPrefix = "schedule:";

/** A person's own schedules, after those of `channel` if one is given. The caller knows that they are in it. */
export async function schedulesFor(
  { tasks }: Context,
  user: string,
  channel: string | null,
): Promise<Schedule[]> {
  const here =
    channel === null ? [] : await listSchedules(tasks.store, scheduleLists.ofChannel(channel), readAtMost);
  const own = await listSchedules(tasks.store, scheduleLists.ofOwner(user), readAtMost);
  return [...here, ...own.filter((schedule) => schedule.channel.id !== channel)];
}

export function scheduleLink({ channel, thread, approval }: Schedule, identity: Identity, t: Catalog): Span {
  return threadLink(identity, channel.id, thread, approval.brief.title, t);
}

function stateText({ state, approval }: Schedule, t: Catalog): Inline {
  if (state.name === "active") return t.schedules.next({ atMs: state.nextMs, zone: approval.timing.zone });
  return state.name === "paused" ? t.schedules.paused : t.schedules.stopped[state.cause];
}

function buttons({ id, state }: Schedule, { schedules: t }: Catalog): Button[] {
  const button = (control: Control): Button => ({
    type: "button",
    text: plain(t.buttons[control]),
    action_id: `${actionPrefix}${control}`,
    value: id,
  });
  const confirm = {
    title: plain(t.deleteTitle),
    text: plain(t.deleteEffect),
    confirm: plain(t.buttons.delete),
    deny: plain(t.keep),
    style: "danger",
  } as const;
  return [
    button("run"),
    button(state.name === "active" ? "pause" : "resume"),
    { ...button("delete"), confirm },
  ];
}

/** Null for a button that is not one of a schedule's. */
export function controlOf(actionId: string): Control | null {
  return Control.options.find((control) => actionId === `${actionPrefix}${control}`) ?? null;
}

export function scheduleBlocks(schedules: Schedule[], identity: Identity, t: Catalog): KnownBlock[] {
  if (schedules.length === 0) return richText([line(t.schedules.none)]);
  const rows = schedules.slice(0, shownAtMost).flatMap((schedule): KnownBlock[] => {
    const { cap } = schedule.approval;
    const row = t.schedules.row({
      link: scheduleLink(schedule, identity, t),
      channel: schedule.channel.name,
      owner: mention(schedule.owner),
      state: stateText(schedule, t),
      cap: t.amounts.spend(cap, schedule.approval.estimate),
    });
    return [...richText([line(row)]), { type: "actions", elements: buttons(schedule, t) }];
  });
  const more = schedules.length - shownAtMost;
  return more > 0 ? [...rows, ...richText([line(t.home.more({ count: more }))])] : rows;
}

export function schedulesMessage(schedules: Schedule[], identity: Identity, t: Catalog): Message {
  const text = t.schedules.heading;
  return { text, blocks: [...richText([line(bold(text))]), ...scheduleBlocks(schedules, identity, t)] };
}

export function stopMessage(schedule: Schedule, identity: Identity, t: Catalog): Message {
  const notice = t.schedules.stopNotice({
    owner: mention(schedule.owner),
    link: scheduleLink(schedule, identity, t),
    state: stateText(schedule, t),
  });
  return { text: t.schedules.hasStopped, blocks: richText([line(notice)]) };
}
