export function cutNotice(count: number, unit: string): string {
  return `\n[... ${count} ${unit} cut ...]\n`;
}

/** At most `max` characters: the start, the end, and between them a notice of how much is missing. */
export function cutMiddle(text: string, max: number): string {
  if (text.length <= max) return text;
  const room = max - cutNotice(text.length, "characters").length;
  if (room < 0) return "[cut]".slice(0, max);
  // Half of a surrogate pair is not valid text, and model vendors refuse it.
  const head = text.slice(0, Math.ceil(room / 2)).replace(/[\ud800-\udbff]$/, "");
  const tail = text.slice(text.length - Math.floor(room / 2)).replace(/^[\udc00-\udfff]/, "");
  return head + cutNotice(text.length - head.length - tail.length, "characters") + tail;
}
