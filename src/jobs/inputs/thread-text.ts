/** Below this, a pointer to the request would be no shorter than the request. */
const shortestReplaced = 100;
/** The most that a message may hold besides the request, which is room for a mention of Tiller. */
const mentionLetters = 24;

const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

/** Every prompt gives the request under its own heading, so the thread's quotation of it only points there. */
export function withoutRequest(thread: string, request: string): string {
  if (request.length < shortestReplaced) return thread;
  const asked = letters(request);
  let found = false;
  return thread.replace(/^>.*(\n>.*)*/gm, (quotation) => {
    const said = letters(quotation);
    if (found || asked === "" || !said.endsWith(asked) || said.length > asked.length + mentionLetters)
      return quotation;
    // Words before the request may be a correction or a condition. Only a mention can be left out.
    if (said !== asked && !/^> *\**@/.test(quotation)) return quotation;
    found = true;
    return "[The request, given under its own heading.]";
  });
}
