import { CheckReport } from "../../core/evidence/check.js";
import type { DocumentCitation } from "../../core/evidence/citation.js";
import type { Ref } from "../../core/kernel/ref.js";
import { hasWeb } from "../../core/plan/web-access.js";
import type { Step } from "../../core/step/step.js";
import { pageFileName, sourcesOf } from "../../store/sources.js";
import { threadFolder } from "../../workspace/workspace.js";
import type { JobContext } from "../context.js";

const maxListedPages = 40;

export type WebInput = "off" | "links" | "search";

export function webInput({ task, policy }: JobContext): WebInput {
  if (!hasWeb(task.channel, policy)) return "off";
  return policy.web.searches ? "search" : "links";
}

/** The pages that tools have fetched. Those that were pasted are listed with the thread's files. */
export async function pagesInput({ task, blobs }: JobContext): Promise<{ url: string; path: string }[]> {
  const sources = await sourcesOf({ ...task, material: null }, blobs);
  const addresses = new Set(sources.filter(({ kind }) => kind === "page").map(({ name }) => name));
  return [...addresses]
    .slice(0, maxListedPages)
    .map((url) => ({ url, path: `${threadFolder}/${pageFileName(url)}` }));
}

/** Only a writer that has outside sources, or may get them, is told how to cite. */
export async function mustCite({ task, blobs, library }: JobContext, step: Step): Promise<boolean> {
  if (library.roles.get(step.role)?.writes !== "document") return false;
  return step.uses.length > 0 || (await sourcesOf(task, blobs)).length > 0;
}

/** Those that code checked. Null where a draft has none and needs none. */
export async function citationsInput(
  { task, blobs }: JobContext,
  report: Ref<CheckReport> | null,
): Promise<DocumentCitation[] | null> {
  const all = report && (await blobs.read(report, CheckReport)).citations;
  if (!all) return null;
  const checked = all.filter(({ isCheckable }) => isCheckable);
  const hasOnlyRemarks =
    all.length > 0 && checked.length === 0 && (await sourcesOf(task, blobs)).length === 0;
  return hasOnlyRemarks ? null : checked;
}
