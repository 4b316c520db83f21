import { z } from "zod";
import { pageFileName, pageSource } from "../../store/sources.js";
import { say } from "../../text/sentence.js";
import { webAddress } from "../../web/addresses.js";
import { threadFolder } from "../../workspace/workspace.js";
import { answer, defineTool, outputLimit, refusal, type ToolContext } from "../tool.js";

/** Enough for most pages. The rest is searched and read in the page's file. */
const openingLength = 12_000;

export const fetchTool = defineTool({
  name: "fetch",
  input: { url: z.string() },
  reach: "read",
  async run({ url }, context) {
    const { web } = context;
    const address = webAddress(url);
    // An address can carry data to whoever runs its server, so a model may pick one but never write one.
    if (address === null || !web?.allowed.has(address)) {
      return refusal(
        "Not fetched: only an address that a member wrote, or that web_search returned, can be, exactly as it was given.",
      );
    }
    const recent = await web.recent(address);
    if (recent !== null) return answer(opening(address, recent, context));
    const page = await web.read(address);
    if (!page.ok) return refusal(`The page was not read. ${say(page.reason)}`);
    const source = pageSource(address, page);
    return { ...answer(opening(address, source.text ?? "", context)), sources: [source] };
  },
});

function opening(address: string, text: string, context: ToolContext): string {
  const room = Math.min(openingLength, outputLimit(text, context) - 200);
  if (text.length <= room) return text;
  const shown = text.slice(0, room).toWellFormed();
  const path = `${threadFolder}/${pageFileName(address)}`;
  return `${shown}\n[Cut at line ${shown.split("\n").length}. From your next turn, search or read the rest in ${path}.]`;
}
