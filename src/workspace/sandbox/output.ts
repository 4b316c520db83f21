import { cutNotice } from "../cut.js";

// Tests are counted from the output, and a report with its middle cut counts as a failure.
const keptBytes = 8_000_000;

/** The start and the end of a stream. */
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
