/** Below this, a pointer to the request would be no shorter than the request. */
const shortestReplaced = 100;
/** The most that a message may hold besides the request, which is room for a mention of Tiller. */
const mentionLetters = 24;

const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "");

const quotations = /^>.*(\n>.*)*/gm;

function isRequest(quotation: string, request: string): boolean {
  const [said, asked] = [letters(quotation), letters(request)];
  if (asked === "" || !said.endsWith(asked) || said.length > asked.length + mentionLetters) return false;
  // Words before the request may be a correction or a condition. Only a mention can be left out.
  return said === asked || /^> *\**@/.test(quotation);
}

/** Whether every message is one of the requests, so that reading the thread would add nothing to a prompt. */
export function holdsOnly(thread: string, requests: string[]): boolean {
  return (thread.match(quotations) ?? []).every((said) =>
    requests.some((request) => isRequest(said, request)),
  );
}

/** Every prompt gives the request under its own heading, so the thread's quotation of it only points there. */
export function withoutRequest(thread: string, request: string): string {
  if (request.length < shortestReplaced) return thread;
  let found = false;
  return thread.replace(quotations, (quotation) => {
    if (found || !isRequest(quotation, request)) return quotation;
    found = true;
    return "[The request, given under its own heading.]";
  });
}
