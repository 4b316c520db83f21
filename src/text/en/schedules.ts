import { bold, code, date, type Inline, rich, type Span } from "../rich.js";

interface Moment {
  atMs: number;
  zone: string;
}

function time({ atMs, zone }: Moment): string {
  const style = { dateStyle: "full", timeStyle: "short", timeZone: zone } as const;
  return new Intl.DateTimeFormat("en-GB", style).format(atMs);
}

const shown = (moment: Moment): Span => date(moment.atMs, `${time(moment)} (${moment.zone})`);

/** Work that is done again and again on one approval. */
export const schedules = {
  time: shown,

  // What is wrong with a brief
  badTiming:
    'schedule must be five cron fields that name a real time, such as "0 9 * * 1", and then at most an IANA time zone. The minute is one number, since nothing runs more often than hourly.',
  zoneUnknown: ({ failure }: { failure: string }): string =>
    `The requester's time zone could not be read: ${failure}.`,
  oneStage: "Work on a schedule has one stage, and is not the review of a pull request.",
  workUnderWay:
    'This task has unfinished work, so it cannot become a schedule. Leave schedule "", and say in outOfReach that the schedule needs a thread of its own.',

  // The card that proposes one
  title: ({ version }: { version: number }): string => `Schedule${version > 1 ? `, version ${version}` : ""}`,
  ask: "please approve this plan for every run of this schedule.",
  nextRuns: "Next runs, in your time zone",
  pattern: ({ cron, zone }: { cron: string; zone: string }): Span[] =>
    rich`And so on, by the pattern ${code(cron)} in ${zone} time.`,
  replaces: "It takes the place of the schedule that was approved in this thread before.",
  estimate: ({ estimate }: { estimate: string }): Span[] => rich`${bold("Estimate: ")}${estimate} a run`,
  cap: ({ cap }: { cap: string }): Span[] => rich`${bold("Cap for each run: ")}${cap}`,
  smallPrint:
    "Each run opens its own thread, is checked and reviewed, and waits to be accepted. Any change outside Tiller still waits for its own approval.",
  approved: "Schedule approved. Type /tiller schedules to run it now, pause it or delete it",

  // A run's request
  run: (moment: Moment & { offset: string }): string =>
    `Scheduled run of ${time(moment)} (${moment.zone}, ${moment.offset}). Do the work once, as of that time.`,
  caughtUp: (moment: Moment): string => `It catches up on all that was missed from ${time(moment)} on.`,
  askedAs: "The schedule was asked for as:",

  // The list
  heading: "Schedules",
  none: "There are none. Ask for one in words, such as “Every Monday at 9, sum up last week's incidents”.",
  row: (row: { link: Inline; channel: string; owner: Inline; state: Inline; cap: string }): Span[] =>
    rich`${row.link}${row.channel && ` in #${row.channel}`}, for ${row.owner}\n${row.state} Each run may spend ${row.cap}.`,
  next: (moment: Moment): Span[] => rich`Next run: ${shown(moment)}.`,
  paused: "Paused.",
  stopped: {
    ownerGone: "Stopped, since its owner has left the channel or is no longer a full member.",
    channelGone: "Stopped, since its channel is archived or gone, or Tiller is no longer in it.",
    wastedRuns: "Stopped, since its last three runs failed, or nobody accepted or answered them.",
    noMoreTimes: "Stopped, since its pattern names no further time.",
  },
  buttons: { run: "Run now", pause: "Pause", resume: "Resume", delete: "Delete" },
  deleteTitle: "Delete this schedule?",
  deleteEffect: "It will not run again. Runs that have begun carry on.",
  keep: "Keep it",
  done: {
    run: "A run has started, in a new thread.",
    pause: "The schedule is paused.",
    resume: "The schedule is resumed.",
    delete: "The schedule is deleted.",
  },
  gone: "That schedule has been deleted.",
  notInChannel: "You have to be in a schedule's channel to run it or resume it.",
  notYours: "Only a schedule's owner, or an approver of its channel, can do that.",

  // Notices
  hasStopped: "A schedule has stopped.",
  stopNotice: ({ owner, link, state }: { owner: Inline; link: Inline; state: Inline }): Span[] =>
    rich`${owner}, about the schedule ${link}: ${state} ${code("/tiller schedules")} can resume or delete it.`,
  skipped: "A scheduled run could not start.",
};
