export const language = {
  /** The key of this catalog in `languages.ts`. */
  tag: "en",
};
