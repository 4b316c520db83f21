import { z } from "zod";
import type { Action } from "../../core/deliver/delivery.js";
import { CheckReport } from "../../core/evidence/check.js";
import type { Overrule, SubjectOf } from "../../core/hold.js";
import { Brief } from "../../core/intake/brief.js";
import { named } from "../../core/policy.js";
import { Assessment } from "../../core/step/review.js";
import type { Blobs } from "../../store/blobs.js";
import { say } from "../../text/sentence.js";
import { reportParts } from "./evidence.js";
import type { HoldContent, Showing } from "./hold-content.js";
import type { Part } from "./layout.js";
import { bold, bullet, code, codeBlock, headed, type Line, line, mention, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { emboldened } from "./steps.js";
import { counted } from "./text.js";

const maxSeparateCriteria = 20;
const verdicts = { met: "✓ ", unmet: "✕ Not met: ", later: "○ Still to come: " };

function criteriaParts({ criteria }: Assessment, brief: Brief): Part[] {
  const rows = criteria.map(({ number, status, evidence, quote: quotation }) => [
    line(bold(verdicts[status]), emboldened(phrase(brief.criteria[number - 1] ?? ""))),
    line(phrase(evidence)),
    ...(quotation.trim() === ""
      ? []
      : [quote(brief.result === "code" ? code(quotation) : phrase(quotation))]),
  ]);
  return rows.length <= maxSeparateCriteria ? rows : [rows.flat()];
}

async function overruleLine({ by, what, subject, reason }: Overrule, blobs: Blobs): Promise<Line> {
  const deeds = {
    step: ` accepted “${subject}”, which had not passed its review`,
    gate: ` overruled the red ${subject} gate`,
    criteria: ` accepted the ${subject} result with criteria unmet`,
  };
  const why = reason === null ? [] : [": ", phrase(await blobs.read(reason, z.string()))];
  return bullet(mention(by), deeds[what], ...why);
}

function treeLine({ repository, tree }: Action, { task }: Showing): Line {
  const commit = task.base?.repository === repository ? [" at ", code(task.base.commit.slice(0, 12))] : [];
  const changes =
    tree === null ? [", unchanged"] : [", with this task's changes (tree ", code(tree.slice(0, 12)), ")"];
  return line(bold("On: "), code(repository), ...commit, ...changes);
}

const pullRequestText =
  "Pushes a tiller/… branch and opens a draft pull request, or updates the one that this task opened.";

export async function resultFace(subject: SubjectOf<"result">, showing: Showing): Promise<HoldContent> {
  const { blobs } = showing;
  const { delivery, unmet, final, pullRequest } = subject;
  const brief = await blobs.read(subject.brief, Brief);
  const assessment = await blobs.read(subject.assessment, Assessment);
  const ref = delivery.kind === "result" ? delivery.report : null;
  const report = ref === null ? null : await blobs.read(ref, CheckReport);
  const untested = brief.result === "code" && !report?.runs.length;
  const met = assessment.criteria.filter(({ status }) => status === "met").length;
  const changed = delivery.kind === "result" && delivery.changed !== null;
  const warning =
    unmet > 0 ? ` Accepting overrules ${counted(unmet, "unmet criterion", "unmet criteria")}.` : "";
  return {
    title: `${changed ? "Changed result" : final ? "Result" : "Result so far"}: ${met} of ${counted(assessment.criteria.length, "criterion", "criteria")} met`,
    ask: `please accept it, or request changes.${warning}${final ? "" : " The remaining stages follow once you accept."}`,
    parts: [
      markdown(assessment.summary),
      ...criteriaParts(assessment, brief),
      untested ? [line(bold("No tests were run on this code."))] : [],
      ...reportParts(report?.runs ?? [], report?.sensitive ?? []),
      headed("Overruled", await Promise.all(subject.overrules.map((one) => overruleLine(one, blobs)))),
      pullRequest
        ? headed("Pull request, if you choose it", [line(pullRequestText), treeLine(pullRequest, showing)])
        : [],
    ],
  };
}

function earlierLines(earlier: SubjectOf<"action">["earlier"]): Line[] {
  if (!earlier) return [];
  const what =
    earlier.outcome === "failed"
      ? "The last try failed."
      : "The last try began, and its outcome is unknown. Check whether it took effect before you approve another.";
  return [line(bold(what)), quote(say(earlier.detail))];
}

export function actionFace({ action, earlier }: SubjectOf<"action">, showing: Showing): HoldContent {
  const { name, command } = action;
  if (command === null) {
    return {
      title: "Open a pull request",
      ask: "please approve the pull request, or skip it.",
      parts: [earlierLines(earlier), [line(pullRequestText), treeLine(action, showing)]],
      smallPrint: "The requester or an approver for this channel may approve it.",
    };
  }
  const description = named(showing.policy.actions, name)?.description ?? "";
  const approvers = named(showing.actionApprovers ?? {}, name) ?? [];
  return {
    title: "Run an action",
    ask: `${approvers.length > 0 ? "please approve this action" : "please have this action approved"}, or skip it.`,
    ...(approvers.length > 0 && { deciders: approvers }),
    parts: [
      earlierLines(earlier),
      [line(bold(name), description && `: ${description}`)],
      [line("Exactly this will run, once:"), codeBlock(command)],
      [treeLine(action, showing)],
    ],
    smallPrint:
      "Only the approvers named for this action in tiller.yml may approve it. The requester may skip it.",
  };
}

export async function quickFace({ answer }: SubjectOf<"quick">, { blobs }: Showing): Promise<HoldContent> {
  const source = await blobs.read(answer, z.string());
  return {
    title: "Quick answer, unreviewed",
    ask: null,
    parts: [markdown(source)],
    smallPrint: "One model call wrote this, with no plan, checks or review.",
    source,
  };
}
