import { z } from "zod";
import type { SubjectOf } from "../../core/hold.js";
import { type Job, stepOf } from "../../core/jobs.js";
import { plus } from "../../core/kernel/spend.js";
import { Plan } from "../../core/plan/plan.js";
import { type Brake, type Hurdle, RoundRecord } from "../../core/step/step.js";
import { say } from "../../text/sentence.js";
import { findingLine } from "./evidence.js";
import type { HoldContent, Showing } from "./hold-content.js";
import { bold, bullet, code, headed, joined, type Line, line, quote } from "./lines.js";
import { markdown, phrase } from "./markdown.js";
import { emboldened, stepLines } from "./steps.js";
import { counted, spendText } from "./text.js";

export function repositoryFace({ repositories }: SubjectOf<"repository">): HoldContent {
  return {
    title: "Which repository?",
    ask: "please choose the one to work on.",
    parts: [[line("This channel can use ", joined(repositories.map(code), ", "), ".")]],
  };
}

export async function riskyFace(
  { step, spec }: SubjectOf<"risky">,
  { blobs }: Showing,
): Promise<HoldContent> {
  const { steps } = await blobs.read(spec, Plan.pick({ steps: true }));
  return {
    title: "A risky step is next",
    ask: "please approve it before it starts.",
    parts: steps.filter(({ id }) => id === step).map((one) => stepLines({ ...one, risky: false }, "", [])),
    smallPrint: "“Skip” also skips the steps that depend on it, and turns the gate red.",
  };
}

const jobs: Record<Job["kind"], string> = {
  read: "read the thread",
  digest: "summarise the thread",
  intake: "work out the request",
  quick: "write the answer",
  listen: "read the replies",
  mention: "read a mention",
  prepare: "prepare the repository",
  plan: "make the plan",
  work: "do a step",
  check: "run a step's checks",
  screen: "screen a step",
  review: "review a step",
  merge: "merge a step",
  grow: "decide what a step needs",
  compensate: "find another way for a stuck step",
  test: "run the tests",
  doubt: "look for risks at the gate",
  assess: "assess the result",
  act: "run the action",
};

export function faultFace({ job, cause }: SubjectOf<"fault">, { task }: Showing): HoldContent {
  const step = task.stage?.steps.find(({ id }) => id === stepOf(job));
  return {
    title: `Tiller could not ${jobs[job.kind]}`,
    ask: "please retry or cancel. Nothing done so far is lost.",
    parts: [[quote(say(cause)), ...(step ? [line("Step: ", phrase(step.title))] : [])]],
    smallPrint: "If this names a setting or an account, ask whoever runs Tiller before you retry.",
  };
}

export function budgetFace({ spent, budget, extension }: SubjectOf<"budget">): HoldContent {
  const inUse = plus(spent, extension);
  return {
    title: "More budget is needed",
    ask: `please extend it by ${spendText(extension)}, or cancel.`,
    parts: [
      [
        line(bold("Spent: "), `${spendText(spent, inUse)} of ${spendText(budget, inUse)}`),
        line(bold("Budget once extended: "), spendText(plus(budget, extension), inUse)),
      ],
    ],
    smallPrint: "A call starts only if the most that it could cost fits in what is left.",
  };
}

export function limitFace({ limit, reached }: SubjectOf<"limit">): HoldContent {
  const titles = {
    growth: `This stage has grown by ${counted(reached, "step")}`,
    stageTime: `This stage has worked for ${counted(reached, "minute")}`,
    taskTime: `This task has worked for ${counted(reached, "minute")}`,
  };
  return {
    title: titles[limit],
    ask: "please say whether to continue.",
    parts: [
      [
        line(
          "That is as far as Tiller goes without asking. Any files that it has so far are in this thread.",
        ),
      ],
    ],
    smallPrint: "“Continue” allows as much again.",
  };
}

const brakes: Record<Brake, string> = {
  outOfRounds: "It used all of its rounds without passing.",
  noProgress: "Its score stopped improving.",
  sameIssues: "Rework fixed none of the issues that it was given.",
  tooManyGaps: "It kept meeting gaps in what it was told.",
};
const hurdles: Record<Hurdle, string> = {
  checks: "failed its checks",
  screen: "failed the screen",
  review: "failed review",
  merge: "met a merge conflict",
};

function roundLine({ round, failedAt, score }: RoundRecord): Line {
  return bullet(
    `Round ${round} ${failedAt ? hurdles[failedAt] : "passed"}${score === null ? "" : `, score ${score}`}`,
  );
}

export async function diagnosisFace(
  subject: SubjectOf<"diagnosis">,
  { blobs }: Showing,
): Promise<HoldContent> {
  const { title, brake, open, guidance, bestScore, dependants } = subject;
  const rounds = await Promise.all(subject.rounds.map((ref) => blobs.read(ref, RoundRecord)));
  const issues = new Map(rounds.flatMap(({ issues }) => issues).map((issue) => [issue.id, issue]));
  const best =
    bestScore === null
      ? "No version was scored, so the latest counts as the best."
      : `The best version scored ${bestScore}.`;
  return {
    title: "A step is stuck",
    ask: "please decide how to go on.",
    parts: [
      [line(emboldened(phrase(title))), line(`${brakes[brake]} ${best}`)],
      headed("What keeps failing", open.flatMap((id) => issues.get(id) ?? []).map(findingLine)),
      guidance === null
        ? []
        : headed("What was tried last", markdown(await blobs.read(guidance, z.string()))),
      headed("Rounds", rounds.map(roundLine)),
      headed(
        "Skip would also skip",
        dependants.map((dependant) => bullet(phrase(dependant))),
      ),
    ],
    smallPrint: "Accepting the best version overrules its review, and the result will say so.",
  };
}
