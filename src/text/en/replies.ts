import { bold, code, type Inline, rich, type Span } from "../rich.js";

/** Private replies to a command, a shortcut or a click. A `…Detail` follows the sentence that it is named for. */
export const replies = {
  notInvited: "Tiller is not in this conversation, so it cannot work here.",
  notInvitedDetail: rich`In a channel, type ${code("/invite @Tiller")} and ask again. Or send Tiller a direct message.`,
  trouble: "Tiller could not act on that, and nothing has changed. Please try again.",
  /** `failure` is one of the `reading.slack…` clauses, or null for a bug. */
  troubleDetail: ({ failure }: { failure: string | null }): string =>
    `(${failure ?? "it met an internal error, which is in its log"}.)`,
  taskDeleted: "That task has been deleted.",
  youAsked: "You asked:",
  archived: "This channel is archived, so Tiller cannot post in it.",
  otherChannel: "That link is to another channel. Run the command there, or mention Tiller in that thread.",
  deadLink: "That link leads to no message. It may have been deleted.",
  passedOn: "That thread already has a task, so Tiller passed this on to it.",
  /** Stands for the request of someone who points at a thread and says no more. */
  takeUpThread: "Take up this thread.",
  takenUp: "Tiller has taken up that thread.",

  // After a click on the direct message about a lost thread
  resumed: "The task is resumed.",
  resumedDetail: ({ title }: { title: string }): Span[] =>
    rich`Tiller will tell you if it still cannot post in the thread of “${bold(title)}”.`,
  cancelled: "The task is cancelled.",
  cancelledDetail: ({ title, command }: { title: string; command: string }): Span[] =>
    rich`Whoever runs Tiller can still get the work on “${bold(title)}” with ${code(command)}.`,

  // The channel's reports
  stats: "How this channel's tasks have gone",
  noStats: "No task has run in this channel yet.",
  figure: ({ label, value }: { label: string; value: string }): Span[] => rich`${bold(`${label}: `)}${value}`,
  lessons: "The newest lessons from this channel",
  noLessons: "Tiller has learnt no lessons in this channel yet.",
  deleteLesson: "Delete",
  lessonDeleted: "The lesson is deleted.",
  lessonAlreadyDeleted: "That lesson was already deleted.",
  failures: "The newest failures in this channel",
  noFailures: "Nothing has failed in this channel.",
  failure: ({ task, step, id }: { task: Inline; step: string | null; id: string }): Span[] =>
    rich`${task}${step === null ? "" : `, at “${step}”`} (${id})`,
};

/** How to use Tiller, and the form that starts a task. */
export const help = {
  summary:
    "Tiller turns a request into a reviewed document or a tested code change, and asks you before each stage.",
  start: "Start a task",
  waysToStart: [
    rich`${code("/tiller <request>")} starts a task in a new thread.`,
    rich`${code("@Tiller")} in a thread takes up that thread. So does ${code("/tiller <link to it>")}.`,
    rich`A direct message works too, as does ${bold("Start a Tiller task")} in any message's menu.`,
  ],
  otherCommands: "Other commands",
  commands: [
    rich`${code("/tiller list")} shows your tasks.`,
    rich`${code("/tiller schedules")} shows what runs on a schedule, and lets you pause or delete it.`,
    rich`${code("/tiller stats")} shows how this channel's tasks have gone.`,
    rich`${code("/tiller lessons")} shows what Tiller has learnt here, and lets you delete it.`,
    rich`${code("/tiller failures")} shows what got stuck here, and why.`,
    rich`${code("/tiller help")} shows this.`,
  ],
  formSubmit: "Start",
  formClose: "Cancel",
  formLabel: "What do you need?",
  formHint: "Tiller opens a thread in this channel. You can add files there.",
  formEmpty: "Say what you need.",
  otherWays: "Other ways to start",
};
