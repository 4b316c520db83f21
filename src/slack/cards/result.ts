import { z } from "zod";
import { CheckReport } from "../../core/evidence/check.js";
import type { Overrule, SubjectOf } from "../../core/hold.js";
import { Brief } from "../../core/intake/brief.js";
import { named } from "../../core/policy.js";
import { Assessment } from "../../core/step/review.js";
import { openFindings } from "../../store/open-findings.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import { findingLine, reportParts } from "./evidence.js";
import { reviewSummary } from "./gate.js";
import { pushLines, reviewContent, treeLine } from "./github.js";
import { figuresPart } from "./figures.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import type { Part } from "./layout.js";
import { bold, bullet, code, codeBlock, headed, type Line, line, mention, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { sizeLine } from "./size.js";
import { sourceLines } from "./sources.js";
import { emboldened } from "./steps.js";

const maxSeparateCriteria = 20;

function criteriaParts({ criteria }: Assessment, brief: Brief, t: Catalog): Part[] {
  const rows = criteria.map(({ number, status, evidence, quote: quotation }) => [
    line(bold(t.result.criterion[status]), emboldened(phrase(brief.criteria[number - 1] ?? ""))),
    line(phrase(evidence)),
    ...(quotation.trim() === ""
      ? []
      : [quote(brief.result === "code" ? code(quotation) : phrase(quotation))]),
  ]);
  return rows.length <= maxSeparateCriteria ? rows : [rows.flat()];
}

async function overruleLine(
  { by, what, subject, reason }: Overrule,
  { blobs, t }: HoldSource,
): Promise<Line> {
  const decision = t.result.overrule[what]({ by: mention(by), subject });
  if (reason === null) return bullet(decision);
  return bullet(t.result.withReason({ decision, reason: phrase(await blobs.read(reason, z.string())) }));
}

export async function resultContent(subject: SubjectOf<"result">, source: HoldSource): Promise<HoldContent> {
  const { blobs, t } = source;
  const { delivery, final, pullRequest, size } = subject;
  const gate = subject.gates.at(-1);
  const brief = await blobs.read(subject.brief, Brief);
  const assessment = await blobs.read(subject.assessment, Assessment);
  const ref = delivery.kind === "result" ? delivery.report : null;
  const report = ref === null ? null : await blobs.read(ref, CheckReport);
  const findings = await openFindings(blobs, subject.gates);
  const overrules = (earlier: boolean): Promise<Line[]> =>
    Promise.all(
      subject.overrules
        .filter(({ what }) => (what === "criteria") === earlier)
        .map((one) => overruleLine(one, source)),
    );
  const notShown = [...subject.notShown.map((text) => bullet(say(text, t))), ...(await overrules(false))];
  const met = assessment.criteria.filter(({ status }) => status === "met").length;
  const changed = delivery.kind === "result" && delivery.changed !== null;
  const title = changed ? t.result.titleChanged : final ? t.result.title : t.result.titleSoFar;
  return {
    title: title({ met, criteria: assessment.criteria.length }),
    ask: t.result.ask({ proven: notShown.length === 0, final }),
    parts: [
      headed(t.result.notShown, notShown),
      markdown(assessment.summary),
      ...criteriaParts(assessment, brief, t),
      brief.purpose === "fixCi" ? [line(t.github.ciNotRun)] : [],
      headed(
        t.result.findings,
        findings.map((finding) => findingLine(finding, t)),
      ),
      ...reportParts(report?.runs ?? [], report?.sensitive ?? [], t),
      figuresPart(report?.figures, t),
      sourceLines(report?.citations, delivery.kind === "result" ? delivery.documents : [], t),
      size.name === "small" && gate ? await reviewSummary(gate, source) : [],
      size.name === "small" || size.raisedFor ? [sizeLine(size, t)] : [],
      headed(t.result.overruled, await overrules(true)),
      pullRequest && notShown.length === 0
        ? headed(t.result.pullRequest, pushLines(pullRequest, source))
        : [],
    ],
  };
}

function earlierLines(earlier: SubjectOf<"action">["earlier"], t: Catalog): Line[] {
  if (!earlier) return [];
  const what = earlier.outcome === "failed" ? t.action.lastFailed : t.action.lastUnknown;
  return [line(bold(what)), quote(say(earlier.detail, t))];
}

export async function actionContent(
  { action, earlier }: SubjectOf<"action">,
  source: HoldSource,
): Promise<HoldContent> {
  const { t } = source;
  const { name, command, target } = action;
  if (target?.kind === "review") return reviewContent(target, earlierLines(earlier, t), source);
  if (command === null) {
    return {
      title: target?.kind === "push" ? t.github.pushTitle : t.action.pullRequestTitle,
      ask: target?.kind === "push" ? t.github.pushAsk : t.action.pullRequestAsk,
      parts: [earlierLines(earlier, t), pushLines(action, source)],
      smallPrint: t.action.pullRequestNote,
    };
  }
  const description = named(source.policy.actions, name)?.description ?? "";
  const approvers = named(source.actionApprovers ?? {}, name) ?? [];
  return {
    title: t.action.title,
    ask: approvers.length > 0 ? t.action.askApprovers : t.action.askRequester,
    ...(approvers.length > 0 && { deciders: approvers }),
    parts: [
      earlierLines(earlier, t),
      [line(t.action.described({ name, description }))],
      [line(t.action.exactly), codeBlock(command)],
      [treeLine(action, source)],
    ],
    smallPrint: t.action.note,
  };
}
