function cutNotice(count: number, unit: string): string {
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

const keptBytes = 1_000_000;

/** The first and the last megabyte of a stream. */
export class BoundedOutput {
  totalBytes = 0;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;

  add(chunk: Buffer): void {
    const room = Math.max(0, keptBytes - this.totalBytes);
    this.totalBytes += chunk.length;
    if (room > 0) this.#head.push(chunk.subarray(0, room));
    if (chunk.length <= room) return;
    this.#tail.push(chunk.subarray(room));
    this.#tailBytes += chunk.length - room;
    if (this.#tailBytes < 2 * keptBytes) return;
    this.#tail = [Buffer.concat(this.#tail).subarray(-keptBytes)];
    this.#tailBytes = keptBytes;
  }

  text(): string {
    const cutBytes = this.totalBytes - 2 * keptBytes;
    const notice = Buffer.from(cutBytes > 0 ? cutNotice(cutBytes, "bytes") : "");
    return Buffer.concat([...this.#head, notice, Buffer.concat(this.#tail).subarray(-keptBytes)]).toString();
  }
}
