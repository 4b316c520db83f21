import { z } from "zod";
import type { Browsed } from "../../core/browsed.js";
import { Citation, type CitedText } from "../../core/evidence/citation.js";
import type { SubjectOf } from "../../core/hold.js";
import type { Catalog } from "../../text/en/index.js";
import { commitLines } from "./github.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import type { Part } from "./layout.js";
import { headed, type Inline, type Line, line, plainText } from "./lines.js";
import { markdown } from "./markdown.js";
import { originSpans } from "./sources.js";

function sourceOf({ source, found }: Citation, t: Catalog): Inline {
  return found === null ? t.talk.notFound({ source }) : originSpans(found, t);
}

export function citationLines(citations: Citation[], t: Catalog): Line[] {
  return headed(
    t.talk.sources,
    citations.map((citation) => line(t.talk.citation({ ...citation, source: sourceOf(citation, t) }))),
  );
}

type ShownAnswer = CitedText & { browsed?: Browsed | undefined };

/** The commit that an answer read, where the status card does not give it. */
function browsedLines(browsed: Browsed | undefined, t: Catalog): Line[] {
  if (!browsed) return [];
  const place = browsed.named?.place ?? null;
  return [...commitLines(browsed, place, t), ...(place?.foreign ? [line(t.talk.forkNotRun)] : [])];
}

export function answerParts({ text, citations, browsed }: ShownAnswer, t: Catalog): Part[] {
  return [browsedLines(browsed, t), markdown(text), citationLines(citations, t)];
}

/** For the file that holds an answer too long for a message. */
export function answerText({ text, citations, browsed }: ShownAnswer, t: Catalog): string {
  const sections = [plainText(browsedLines(browsed, t)), text, plainText(citationLines(citations, t))];
  return sections
    .filter((section) => section !== "")
    .join("\n\n")
    .trimEnd();
}

export async function quickContent(
  subject: SubjectOf<"quick">,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const answer = {
    text: await blobs.read(subject.answer, z.string()),
    citations: subject.citations === null ? [] : await blobs.read(subject.citations, Citation.array()),
    browsed: subject.browsed,
  };
  return {
    title: t.talk.answerTitle,
    ask: null,
    parts: answerParts(answer, t),
    smallPrint: t.talk.answerNote,
    source: answerText(answer, t),
  };
}
