/** An opening block that is never closed was cut off, and is all reasoning. */
const LEADING_BLOCKS = /^(\s*<(think|thinking|thought)>[\s\S]*?(<\/\2>|$))+\s*/;
/** Some templates write the opening tag themselves, so the model writes only the closing one. */
const LONE_CLOSE = /^<\/think>$\s*/m;

/** An answer without the reasoning that some servers leave at its start. Tags further on are the answer's own. */
export function withoutThinking(text: string): string {
  if (LEADING_BLOCKS.test(text)) return text.replace(LEADING_BLOCKS, "");
  const close = LONE_CLOSE.exec(text);
  if (!close || /<think>|```/.test(text.slice(0, close.index))) return text;
  return text.slice(close.index + close[0].length);
}
