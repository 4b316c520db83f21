import { code, date, type Inline, rich, type Span } from "../rich.js";
import { counted } from "./grammar.js";

const attachInstead = "Attach it as a PDF instead.";

/** What Tiller says about web pages, searches, and the quotations in a document. */
export const web = {
  unreadLinks: ({ links, files }: { links: number; files: number }): string =>
    `Tiller could not read ${counted(links, "link")}${files > 0 ? ` and ${counted(files, "file")}` : ""}, and goes on without:`,
  notAnAddress: "It leads to something other than a plain http or https address.",
  unknownHost: ({ host }: { host: string }): string =>
    `No address was found for ${host}. Check its spelling.`,
  privateHost: ({ host }: { host: string }): string =>
    `${host} is on a private address. The operator can allow it with web.privateHosts in tiller.yml.`,
  unreachable: ({ cause }: { cause: string }): string => `Its server could not be reached (${cause}).`,
  tooSlow: ({ seconds }: { seconds: number }): string => `It did not arrive within ${seconds} seconds.`,
  tooLarge: ({ megabytes }: { megabytes: number }): string =>
    `It is over ${megabytes} MB. Attach the part that matters instead.`,
  tooManyRedirects: ({ limit }: { limit: number }): string => `It redirects more than ${limit} times.`,
  forbidden: ({ status }: { status: number }): string =>
    `Its server refused (HTTP ${status}), and Tiller signs in nowhere. ${attachInstead}`,
  status: ({ status }: { status: number }): string => `Its server answered with HTTP ${status}.`,
  noText: `It has no text without its scripts, which Tiller does not run. ${attachInstead}`,
  unparsed: ({ cause }: { cause: string }): string =>
    `Its HTML could not be read (${cause}) ${attachInstead}`,

  searchFailed: ({ name, cause, remedy }: { name: string; cause: string; remedy: string }): string =>
    `The search at ${name} failed (${cause}). ${remedy}`.trimEnd(),
  notResults: ({ name }: { name: string }): string =>
    `The server did not answer as ${name} does. Check web.search.url in tiller.yml.`,
  enableJson: "Add json to search.formats in its settings.yml.",
  checkBraveKey: "Check BRAVE_API_KEY.",
  vendorDidNotSearch: ({ error }: { error: string }): string =>
    error ? `The vendor's search failed (${error}).` : "The vendor's model made no search.",
  queriesCanLeak: ({ title }: { title: string }): string =>
    `The step “${title}” can both search the web and read a repository or a connection. A query could carry what it reads to the search provider.`,

  unknownSource: ({ number, source }: { number: number; source: string }): string =>
    `Footnote ${number} cites ${source}, which is no source that Tiller has read. A document that this task wrote is none either. Cite what was read, or drop the claim.`,
  noQuotation: ({ number, source }: { number: number; source: string }): string =>
    `Footnote ${number} cites ${source} with no quotation. After the address, add the source's exact words in double quotes.`,
  misquoted: ({ number, source, quote }: { number: number; source: string; quote: string }): string =>
    `Footnote ${number} quotes “${quote}”, which is not in ${source}. Copy the source's words exactly, and make the claim fit them.`,

  sources: "Sources",
  checked: ({ found, count }: { found: number; count: number }): string =>
    count === 0
      ? "Sources were read, but the documents quote none, so no citation was checked."
      : `Tiller found ${found} of ${counted(count, "quotation")} in the sources as it read them.`,
  partlyChecked: ({ found, count }: { found: number; count: number }): string =>
    `Tiller confirmed ${found} of ${counted(count, "footnote")}. It can check only one that quotes a source that it read.`,
  unchecked: ({ number, note }: { number: number; note: string }): string =>
    `Not checked: [${number}] ${note}`,
  quoted: ({ source, count }: { source: Inline; count: number }): Span[] =>
    rich`${source}: ${counted(count, "quotation")}`,
  otherSources: ({ count }: { count: number }): string => `And ${counted(count, "other source")}.`,
  readAt: ({ source, atMs }: { source: Inline; atMs: number }): Span[] =>
    rich`${source} (read ${date(atMs)})`,
  resultOf: ({ name }: { name: string }): Span[] => rich`A result from ${code(name)}`,
};
