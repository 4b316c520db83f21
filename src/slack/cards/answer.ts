import { z } from "zod";
import { Citation, type CitedText } from "../../core/evidence/citation.js";
import type { SubjectOf } from "../../core/hold.js";
import type { Catalog } from "../../text/en/index.js";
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

export function answerParts({ text, citations }: CitedText, t: Catalog): Part[] {
  return [markdown(text), citationLines(citations, t)];
}

/** For the file that holds an answer too long for a message. */
export function answerText({ text, citations }: CitedText, t: Catalog): string {
  return `${text}\n\n${plainText(citationLines(citations, t))}`.trimEnd();
}

export async function quickContent(
  subject: SubjectOf<"quick">,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const answer = {
    text: await blobs.read(subject.answer, z.string()),
    citations: subject.citations === null ? [] : await blobs.read(subject.citations, Citation.array()),
  };
  return {
    title: t.talk.answerTitle,
    ask: null,
    parts: answerParts(answer, t),
    smallPrint: t.talk.answerNote,
    source: answerText(answer, t),
  };
}
