interface Refused {
  /** Slack's error code. */
  error: string;
}

/** Why Tiller could not post something in a thread. */
export const sender = {
  archived: "The channel was archived.",
  removed: "Tiller is no longer in the channel.",
  barred: "Tiller may no longer post in the channel.",
  threadDeleted: "The thread was deleted.",
  threadLocked: "The thread was locked.",
  keepsFailing: ({ error }: Refused): string => `Slack keeps failing to post there (${error}).`,

  uploadRefused: ({ error }: Refused): string =>
    `Tiller could not upload files to this thread (${error}). Whoever runs Tiller can get them with “tiller export”, and check the app's permissions with “tiller doctor”.`,
  cardRefused: ({ error }: Refused): string =>
    `Tiller could not show a card in this thread (${error}). Tell whoever runs Tiller.`,
  holdRefused: ({ error }: Refused): string =>
    `Tiller could not show a card in this thread (${error}). It asks for a decision: mention Tiller to ask about it or to change course, and tell whoever runs Tiller.`,
};
