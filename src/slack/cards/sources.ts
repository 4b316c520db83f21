import type { DocumentCitation, Origin } from "../../core/evidence/citation.js";
import type { StepSpec } from "../../core/plan/plan.js";
import { queriesCanLeak } from "../../core/plan/web-access.js";
import type { Policy } from "../../core/policy.js";
import type { Task } from "../../core/task.js";
import type { Unreadable } from "../../core/thread/material.js";
import type { Catalog } from "../../text/en/index.js";
import { beginning, bold, bullet, code, headed, type Inline, type Line, line } from "./lines.js";

const maxListedSources = 15;

/** Where code found a quotation. A page is shown by its address, since its title is whatever its owner likes. */
export function originSpans(found: Origin, t: Catalog): Inline {
  switch (found.kind) {
    case "file":
      return code(`${found.path}:${found.line}`);
    case "message":
      return { type: "link", url: found.url, text: t.talk.messageBy(found) };
    case "page": {
      const text = beginning(found.url.replace(/^https?:\/\//, ""), 80);
      return t.web.readAt({ source: { type: "link", url: found.url, text }, atMs: found.readAtMs });
    }
    case "result":
      return t.web.readAt({ source: t.web.resultOf(found), atMs: found.readAtMs });
  }
}

/** How many of the delivered documents' quotations code found, and in what. Working notes are not counted. */
export function sourceLines(all: DocumentCitation[] | undefined, delivered: string[], t: Catalog): Line[] {
  if (!all) return [];
  const citations = all.filter(({ path }) => delivered.length === 0 || delivered.includes(path));
  const found = citations.flatMap((citation) => citation.found ?? []);
  const bySource = new Map<string, { source: Inline; count: number }>();
  for (const origin of found) {
    const source = origin.kind === "file" ? code(origin.path) : originSpans(origin, t);
    const key = JSON.stringify(source);
    bySource.set(key, { source, count: (bySource.get(key)?.count ?? 0) + 1 });
  }
  const others = bySource.size - maxListedSources;
  const unchecked = citations.filter(({ isCheckable }) => !isCheckable);
  const counts = { found: found.length, count: citations.length };
  return headed(t.web.sources, [
    line(unchecked.length > 0 ? t.web.partlyChecked(counts) : t.web.checked(counts)),
    ...[...bySource.values()].slice(0, maxListedSources).map((quoted) => bullet(t.web.quoted(quoted))),
    ...(others > 0 ? [bullet(t.web.otherSources({ count: others }))] : []),
    ...unchecked
      .slice(0, maxListedSources)
      .map(({ number, source }) => bullet(t.web.unchecked({ number, note: beginning(source, 120) }))),
  ]);
}

/** For the card that approves these steps. */
export function queryWarnings(
  steps: StepSpec[],
  { task, policy }: { task: Task; policy: Policy },
  t: Catalog,
): Line[] {
  return steps
    .filter(({ uses }) => queriesCanLeak(task, policy, uses))
    .map(({ title }) => line(bold(t.web.queriesCanLeak({ title }))));
}

/** A link goes by its address, which no file's name can be. */
export function unreadHeading(unread: Unreadable[], t: Catalog): string {
  const links = unread.filter(({ name }) => /^https?:\/\//.test(name)).length;
  const files = unread.length - links;
  return links === 0 ? t.notices.unreadable({ files }) : t.web.unreadLinks({ links, files });
}
