import { mayControl, paused, resumed, type Schedule } from "../../core/schedule/schedule.js";
import type { Commit } from "../../store/store.js";
import { finish, type Handled, type Handling } from "../handling.js";
import { refusalMessage } from "../refusals.js";
import { inviteMessage, note, type Reply } from "../replies.js";
import { homeRefresh } from "../slack/input.js";
import { taskIdOf } from "../start-task.js";
import { clockOf, finishWith, type Input, lostRace } from "./input.js";
import { scheduleBlocks } from "./list.js";
import { loadSchedule, scheduleChange, together } from "./records.js";
import { settingOf, startRun } from "./runs.js";

/** A click on a schedule's button, on Home or in the list that the command gives. */
export async function handleControl(
  handling: Handling,
  { id, control, author }: Extract<Input, { kind: "control" }>,
): Promise<Handled> {
  const { tasks, people, api, entry, t } = handling;
  const onHome = author.channel === null;
  const refresh: Commit = onHome ? homeRefresh(handling, author.user, entry.key) : {};
  const stored = await loadSchedule(tasks.store, id);
  if (!stored) return finishWith(handling, refresh, onHome ? null : note(t.schedules.gone));
  const { schedule } = stored;
  const by = await people.identify(author.user, schedule.channel.id);
  if (!by.ok) return by;
  if (!mayControl(schedule, by.value)) return finish(handling, note(t.schedules.notYours));

  const { text, blocks } = note(t.schedules.done[control]);
  const change = (after: Schedule | null): Promise<Handled> => {
    const row = after ? scheduleBlocks([after], api.identity, t) : [];
    const reply: Reply = { text, blocks: [...blocks, ...row], replaces: true };
    return finishWith(
      handling,
      together(scheduleChange(id, stored, after, tasks.now()), refresh),
      onHome ? null : reply,
    );
  };
  if (control === "delete") return change(null);
  if (control === "pause") return change(paused(schedule));

  const setting = await settingOf(handling, schedule, author.user);
  if (!setting.ok) return setting;
  const { found, channelIsOpen } = setting.value;
  if (!found) return finish(handling, channelIsOpen ? note(t.schedules.notInChannel) : inviteMessage(t));
  if (control === "resume") return change(resumed(schedule, by.value, clockOf(handling)));

  // A run that is asked for is the clicker's own task, and moves none of the schedule's times.
  const run = {
    ...found,
    taskId: taskIdOf(entry.key),
    dueMs: tasks.now(),
    change: {},
    reply: { text, blocks },
  };
  const created = await startRun(handling, schedule, run);
  if (created.ok) return;
  const { refusal } = created;
  if (refusal.reason === "superseded") return lostRace;
  return finish(handling, await refusalMessage(handling, refusal, null));
}
