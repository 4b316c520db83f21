export const maxMessageBytes = 10 * 1024 * 1024;
export const tooLong = `The answer is over ${maxMessageBytes} bytes`;

const endBytes = 200;
const internalError = -32_603;
/** A reply has only `jsonrpc`, `id` and its result or error, so the id is at one end. Tiller's ids are numbers. */
const idAtStart = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*(\d+)/;
const idAtEnd = /"id"\s*:\s*(\d+)\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;
const isReply = /^[^[]*?"(result|error)"\s*:/;

/** The error that takes an overlong message's place, or nothing if no call waits for that message. */
function errorFor(start: string, end: string): string {
  const id = idAtStart.exec(start)?.[1] ?? idAtEnd.exec(end)?.[1];
  if (id === undefined || !isReply.test(start)) return "";
  return `${JSON.stringify({ jsonrpc: "2.0", id: Number(id), error: { code: internalError, message: tooLong } })}\n`;
}

/**
 * Passes a stdio server's messages on, with an error in place of one that is too long. Given that one,
 * the client would close the session, and so break off every other call.
 */
export async function* boundedLines(output: AsyncIterable<Buffer>): AsyncGenerator<Buffer | string> {
  let parts: Buffer[] = [];
  let bytes = 0;
  let start: string | null = null;
  for await (const chunk of output) {
    for (let from = 0; from < chunk.length; ) {
      const to = chunk.indexOf("\n", from) + 1 || chunk.length;
      parts.push(chunk.subarray(from, to));
      bytes += to - from;
      from = to;
      if (bytes > maxMessageBytes) {
        const kept = Buffer.concat(parts);
        start ??= kept.toString("utf8", 0, endBytes);
        parts = [kept.subarray(-endBytes)];
      }
      if (chunk[to - 1] !== 0x0a) continue;
      const line = Buffer.concat(parts);
      yield start === null ? line : errorFor(start, line.toString());
      [parts, bytes, start] = [[], 0, null];
    }
  }
}
