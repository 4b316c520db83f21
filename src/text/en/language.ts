export const language = {
  tag: "en",
  /** Matches this language's tags and Slack locales, and its name in English, which is how a brief gives it. */
  names: /^en\b|english/i,
  /** Whether a message's prose is for this catalog. English takes any that no other catalog does. */
  isUsedIn: (prose: string): boolean => /\p{L}/u.test(prose),
};
