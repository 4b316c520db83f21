import type { Source, SourcesRead } from "../../core/evidence/source.js";
import type { Job } from "../../core/jobs.js";
import { maySearch } from "../../core/plan/web-access.js";
import { hourMs } from "../../core/policy.js";
import type { CallLabel } from "../../models/model.js";
import { distinctSources, type NewSource, sourcesOf, storeSource } from "../../store/sources.js";
import type { Tool } from "../../tools/tool.js";
import type { WebAccess } from "../../tools/web/access.js";
import { fetchTool } from "../../tools/web/fetch.js";
import { webSearchTool } from "../../tools/web/search.js";
import type { JobContext } from "../context.js";
import { materialOf } from "../inputs/files.js";
import { membersLinks } from "../pasted-links.js";

/** So that rework and parallel steps see the same page, and a question next week sees the new one. */
const rereadAfterMs = hourMs;

export const webTools: Tool[] = [webSearchTool, fetchTool];

export function webToolsFor({ web: { searcher } }: JobContext): Tool[] {
  return searcher ? [{ ...webSearchTool, worstCase: searcher.worstCase }, fetchTool] : [fetchTool];
}

export async function webAccess(
  context: JobContext,
  job: Job,
  label: CallLabel,
  signal: AbortSignal,
): Promise<WebAccess> {
  const { task, blobs, web } = context;
  const { searcher } = web;
  const sources = await sourcesOf(task, blobs);
  const hits = sources.filter(({ kind }) => kind === "hit").map(({ name }) => name);
  return {
    allowed: new Set([...(await membersLinks(context, await materialOf(context))), ...hits]),
    async recent(address) {
      const page = sources.find(({ kind, name }) => kind === "page" && name === address);
      const isRecent = page?.text && Date.now() - page.readAtMs < rereadAfterMs;
      return isRecent && page.text ? (await blobs.readBytes(page.text)).toString() : null;
    },
    read: (address) => web.read(address, signal),
    search:
      searcher && maySearch(task, job)
        ? (query) => searcher.search(query, { ...label, role: "web-search" }, signal)
        : null,
  };
}

/** Stores what a batch of tools read, in one list with all that the task had read before. */
export async function keepSources({ task, blobs }: JobContext, read: NewSource[]): Promise<SourcesRead> {
  const added = read.map((source) => storeSource(blobs, source, Date.now()));
  const list = blobs.add<Source[]>(distinctSources([...(await sourcesOf(task, blobs)), ...added]));
  return { list, replaces: task.sources };
}
