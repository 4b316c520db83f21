import { z } from "zod";
import type { SubjectOf } from "../../core/hold.js";
import { stepOf } from "../../core/jobs.js";
import { plus } from "../../core/kernel/spend.js";
import { Plan } from "../../core/plan/plan.js";
import { RoundRecord } from "../../core/step/step.js";
import type { Catalog } from "../../text/en/index.js";
import { say } from "../../text/sentence.js";
import { findingLine } from "./evidence.js";
import type { HoldContent, HoldSource } from "./hold-content.js";
import { bullet, headed, type Line, line, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { emboldened, stepLines } from "./steps.js";
import { queryWarnings } from "./sources.js";

export function repositoryContent({ repositories }: SubjectOf<"repository">, { t }: HoldSource): HoldContent {
  return {
    title: t.interruptions.repositoryTitle,
    ask: t.interruptions.repositoryAsk,
    parts: [[line(t.interruptions.repositories({ repositories }))]],
  };
}

export async function riskyContent(
  { step, spec, ungranted }: SubjectOf<"risky">,
  source: HoldSource,
): Promise<HoldContent> {
  const { blobs, t } = source;
  const { steps } = await blobs.read(spec, Plan.pick({ steps: true }));
  const shown = steps.filter(({ id }) => id === step);
  return {
    title: ungranted ? t.interruptions.ungrantedTitle : t.interruptions.riskyTitle,
    ask: t.interruptions.riskyAsk,
    parts: [
      ...shown.map((one) => stepLines({ ...one, risky: false }, "", [], t)),
      queryWarnings(shown, source, t),
    ],
    smallPrint: t.interruptions.riskyNote,
  };
}

export async function noPlanContent(
  { outcome, reason }: SubjectOf<"noPlan">,
  { blobs, choices, t }: HoldSource,
): Promise<HoldContent> {
  return {
    title: t.noPlan.title[outcome],
    ask: t.noPlan.ask,
    parts: [
      markdown(await blobs.read(reason, z.string())),
      choices.includes("continue") ? [line(t.noPlan.continueNote)] : [],
    ],
    smallPrint: t.noPlan.note,
  };
}

export function faultContent({ job, cause }: SubjectOf<"fault">, { task, t }: HoldSource): HoldContent {
  const step = task.stage?.steps.find(({ id }) => id === stepOf(job));
  return {
    title: t.interruptions.faultTitle[job.kind],
    ask: t.interruptions.faultAsk,
    parts: [[quote(say(cause, t)), ...(step ? [line(t.steps.named({ title: phrase(step.title) }))] : [])]],
    smallPrint: t.interruptions.faultNote,
  };
}

export function budgetContent(
  { spent, budget, extension }: SubjectOf<"budget">,
  { t }: HoldSource,
): HoldContent {
  const { spend } = t.amounts;
  const inUse = plus(spent, extension);
  return {
    title: t.interruptions.budgetTitle,
    ask: t.interruptions.budgetAsk({ extension: spend(extension) }),
    parts: [
      [
        line(t.interruptions.spent({ spent: spend(spent, inUse), budget: spend(budget, inUse) })),
        line(t.interruptions.extended({ budget: spend(plus(budget, extension), inUse) })),
      ],
    ],
    smallPrint: t.interruptions.budgetNote,
  };
}

export function limitContent({ limit, reached }: SubjectOf<"limit">, { t }: HoldSource): HoldContent {
  return {
    title: t.interruptions.limitTitle[limit]({ reached }),
    ask: t.interruptions.limitAsk,
    parts: [[line(t.interruptions.limitReached)]],
    smallPrint: t.interruptions.limitNote,
  };
}

function roundLine({ round, failedAt, score }: RoundRecord, t: Catalog): Line {
  return bullet(t.interruptions.round({ round, outcome: failedAt ?? "passed", score }));
}

export async function diagnosisContent(
  subject: SubjectOf<"diagnosis">,
  { blobs, t }: HoldSource,
): Promise<HoldContent> {
  const { title, brake, open, guidance, bestScore, dependants } = subject;
  const rounds = await Promise.all(subject.rounds.map((ref) => blobs.read(ref, RoundRecord)));
  const issues = new Map(rounds.flatMap(({ issues }) => issues).map((issue) => [issue.id, issue]));

  return {
    title: t.interruptions.stuckTitle,
    ask: t.interruptions.stuckAsk,
    parts: [
      [
        line(emboldened(phrase(title))),
        line(t.interruptions.stuck({ why: t.interruptions.brakes[brake], bestScore })),
      ],
      headed(
        t.interruptions.stillFailing,
        open.flatMap((id) => issues.get(id) ?? []).map((issue) => findingLine(issue, t)),
      ),
      guidance === null
        ? []
        : headed(t.interruptions.triedLast, markdown(await blobs.read(guidance, z.string()))),
      headed(
        t.interruptions.rounds,
        rounds.map((round) => roundLine(round, t)),
      ),
      headed(
        t.interruptions.dependants,
        dependants.map((dependant) => bullet(phrase(dependant))),
      ),
    ],
    smallPrint: t.interruptions.stuckNote,
  };
}
