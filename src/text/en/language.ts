export const language = {
  tag: "en",
  /** Matches this language's tags and Slack locales, and its name in English, which is how a brief gives it. */
  names: /^en\b|english/i,
};
