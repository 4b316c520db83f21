import { type RunVerdict, verdictOn } from "../../core/schedule/run.js";
import {
  afterRun,
  causeToStop,
  type Circumstances,
  dueTime,
  type Schedule,
  stopped,
} from "../../core/schedule/schedule.js";
import type { Person } from "../../core/kernel/person.js";
import type { Channel } from "../../core/thread/channel.js";
import type { Applied } from "../../runtime/tasks.js";
import type { Outcome } from "../../slack/api.js";
import { line, richText } from "../../slack/cards/lines.js";
import { quote } from "../../slack/reading/markdown.js";
import type { Commit } from "../../store/store.js";
import { catalogFor } from "../../text/languages.js";
import { finished } from "../entries.js";
import { finish, finishing, type Handled, type Handling } from "../handling.js";
import { refusalMessage } from "../refusals.js";
import type { Reply } from "../replies.js";
import { taskChannel, taskIdOf } from "../start-task.js";
import { arrival, clockOf, finishWith, lostRace } from "./input.js";
import { scheduleLink, stopMessage } from "./list.js";
import { loadSchedule, scheduleChange, together } from "./records.js";

/** A run that starts later than this is told the time that it really starts at. */
const lateAfterMs = 15 * 60_000;

interface Setting extends Omit<Circumstances, "verdicts"> {
  /** Null if either is gone. */
  found: { channel: Channel; requester: Person } | null;
}

/** Asks Slack whether the schedule's channel, and the person whom a run would be for, are still there. */
export async function settingOf(
  { channels, people }: Handling,
  schedule: Schedule,
  user: string,
): Promise<Outcome<Setting>> {
  const gone = (channelIsOpen: boolean): Outcome<Setting> => ({
    ok: true,
    value: { channelIsOpen, ownerIsThere: false, found: null },
  });
  const { id } = schedule.channel;
  const info = await channels.info(id);
  if (!info.ok) return info.kind === "refused" && info.error === "channel_not_found" ? gone(false) : info;
  if (info.value.archived || !info.value.botIsMember) return gone(false);
  const person = await people.identify(user, id);
  if (!person.ok) return person.kind === "refused" && person.error === "user_not_found" ? gone(true) : person;
  if (person.value.standing !== "member") return gone(true);
  const joined = await channels.joinedBy(user);
  if (!joined.ok) return joined;
  // Tiller has no scope to list a person's group messages.
  if (!joined.value.has(id) && info.value.kind !== "group") return gone(true);
  const found = { channel: taskChannel(info.value), requester: person.value };
  return { ok: true, value: { channelIsOpen: true, ownerIsThere: true, found } };
}

function requestFor({ approval }: Schedule, dueMs: number, nowMs: number): string {
  const t = catalogFor(approval.brief.language).schedules;
  const { zone } = approval.timing;
  const isLate = nowMs - dueMs > lateAfterMs;
  const atMs = isLate ? nowMs : dueMs;
  const parts = new Intl.DateTimeFormat("en", { timeZone: zone, timeZoneName: "longOffset" }).formatToParts(
    atMs,
  );
  const offset = parts.find(({ type }) => type === "timeZoneName")?.value ?? "";
  const opening = [t.run({ atMs, zone, offset }), ...(isLate ? [t.caughtUp({ atMs: dueMs, zone })] : [])];
  return [[...opening, t.askedAs].join(" "), ...approval.requests.map(quote)].join("\n\n");
}

/** Makes the run's task, takes the input off its queue and commits `change`, all or nothing. */
export function startRun(
  handling: Handling,
  schedule: Schedule,
  run: NonNullable<Setting["found"]> & { taskId: string; dueMs: number; change: Commit; reply: Reply | null },
): Promise<Applied> {
  const { tasks } = handling;
  return tasks.create(
    {
      type: "requested",
      taskId: run.taskId,
      by: run.requester,
      text: requestFor(schedule, run.dueMs, tasks.now()),
      channel: run.channel,
      thread: null,
      run: { approval: schedule.approval, origin: schedule.thread },
    },
    {
      async also() {
        const ending = await finishing(handling, run.reply);
        return ending && together(run.change, ending);
      },
    },
  );
}

async function verdictsOn({ tasks }: Handling, { recent }: Schedule): Promise<RunVerdict[]> {
  const verdicts = recent.map(async (taskId): Promise<RunVerdict> => {
    if (taskId === null) return "failed";
    const found = await tasks.get(taskId);
    // Only a task that has ended can be deleted, and somebody ended it.
    return found ? verdictOn(found.task) : "used";
  });
  return Promise.all(verdicts);
}

/** The schedule moves on in the commit that makes the run, which is why no time is run twice or lost. */
export async function runIfDue(handling: Handling, id: string): Promise<Handled> {
  const { tasks, entry, api, t } = handling;
  const clock = clockOf(handling);
  const stored = await loadSchedule(tasks.store, id);
  const dueMs = stored && dueTime(stored.schedule, clock.nowMs);
  if (!stored || dueMs === null) return finish(handling, null);
  const { schedule } = stored;
  const changeTo = (after: Schedule): Commit =>
    together(
      scheduleChange(id, stored, after, clock.nowMs),
      after.state.name === "stopped" ? arrival(handling, { kind: "stopped", id }, entry.key) : {},
    );

  const setting = await settingOf(handling, schedule, schedule.owner);
  if (!setting.ok) return setting;
  const { found } = setting.value;
  const cause = causeToStop({ ...setting.value, verdicts: await verdictsOn(handling, schedule) });
  if (cause !== null || !found)
    return finishWith(handling, changeTo(stopped(schedule, cause ?? "ownerGone")));

  const taskId = taskIdOf(entry.key);
  const change = changeTo(afterRun({ ...schedule, channel: found.channel }, dueMs, taskId, clock));
  const created = await startRun(handling, schedule, { ...found, taskId, dueMs, change, reply: null });
  if (created.ok) return;
  if (created.refusal.reason === "superseded") return lostRace;

  const why = await refusalMessage(handling, created.refusal, null);
  const heading = richText([line(t.schedules.skipped, " ", scheduleLink(schedule, api.identity, t))]);
  const reply = {
    to: { user: schedule.owner, channel: null, thread: null, responseUrl: null },
    message: { text: t.schedules.skipped, blocks: [...heading, ...why.blocks] },
  };
  const skipped = changeTo(afterRun(schedule, dueMs, null, clock));
  if (!(await tasks.store.commit(together(skipped, finished(entry, reply, clock.nowMs))))) return lostRace;
}

/** In the schedule's channel, where others can take it over. If Tiller cannot write there, to its owner. */
export async function announceStop(handling: Handling, id: string): Promise<Handled> {
  const { tasks, api } = handling;
  const schedule = (await loadSchedule(tasks.store, id))?.schedule;
  if (schedule?.state.name !== "stopped") return finish(handling, null);
  const message = stopMessage(schedule, api.identity, catalogFor(schedule.approval.brief.language));
  const inert = { parse: "none", unfurl_links: false, unfurl_media: false } as const;
  for (const channel of [schedule.channel.id, schedule.owner]) {
    const sent = await api.call("chat.postMessage", { ...message, ...inert, channel });
    if (sent.ok) break;
    if (sent.kind !== "refused") return sent;
  }
  return finish(handling, null);
}
