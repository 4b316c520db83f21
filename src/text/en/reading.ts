interface Failed {
  /** One of the three `slack…` clauses. */
  failure: string;
}

const unread = ({ failure }: Failed): string => `Tiller could not read the thread: ${failure}.`;

/** Why a thread could not be read. */
export const reading = {
  slackLimited: "Slack's rate limit was reached",
  slackRefused: ({ error }: { error: string }): string => `Slack answered ${error}`,
  slackSilent: ({ cause }: { cause: string }): string => `Slack did not answer (${cause})`,

  stopped: "Reading the thread was stopped.",
  tooManyFiles: ({ files, limit }: { files: number; limit: number }): string =>
    `This thread has ${files} files, and Tiller reads up to ${limit}. Delete some, or start a new thread with those that matter.`,
  tooManyMessages: ({ limit }: { limit: number }): string =>
    `This thread has more than ${limit.toLocaleString("en")} messages, which is the most that Tiller reads. Start a new thread, and forward the messages that matter to it.`,
  failed: unread,
  notInvited: (args: Failed): string => `${unread(args)} Invite Tiller to the channel, then retry.`,
  threadGone: (args: Failed): string =>
    `${unread(args)} It may have been deleted; start again in a new thread.`,
  missingScope: (args: Failed): string =>
    `${unread(args)} Reinstall the app with the scopes that \`tiller manifest\` prints.`,
  refused: (args: Failed): string => `${unread(args)} Ask whoever runs Tiller to run \`tiller doctor\`.`,
  channelUnknown: ({ failure }: Failed): string => `Tiller could not look up the channel: ${failure}.`,
};
