import type { Result } from "../../../src/core/events.js";
import type { CheckReport } from "../../../src/core/evidence/check.js";
import type { Choice, Hold } from "../../../src/core/hold.js";
import type { Answers } from "../../../src/core/jobs.js";
import { type Effect, nameToSeek } from "../../../src/core/kernel/effect.js";
import { isClickDue } from "../../../src/core/kernel/waiting.js";
import { noStepTests } from "../../../src/core/plan/plan.js";
import { hourMs } from "../../../src/core/policy.js";
import { issuesToMark } from "../../../src/core/step/rounds.js";
import { checked } from "../../core/samples.js";
import { brief, type DrivenTask, plan, requester, step, teammate, usd } from "./driven-task.js";
import { soughtOnGitHub, answersOnGitHub, bringFeedback } from "./wander-on-github.js";

export interface Whim {
  /** A whole number below `bound`. */
  below: (bound: number) => number;
  /** The text to use where a model or a person might have written `usual`. */
  text: (usual: string) => string;
}

const oneOf = <T>({ below }: Whim, all: readonly T[]) => all[below(all.length)] as T;

function stepsFor(whim: Whim, prefix: string, count: number) {
  const { below, text } = whim;
  const titles = ["Set out the approval rules", "Draft the request form", "Write the guide for managers"];
  return Array.from({ length: count }, (_, i) =>
    step(`${prefix}-${i}`, {
      title: text(titles[i % 3] ?? ""),
      action: text("State who approves each length of leave, with **one worked example** for each case."),
      criteria: [text("Exactly 3 days is covered"), text("Every rule names who decides")],
      needs: i > 1 ? [`${prefix}-0`] : [],
      tests:
        below(4) === 0
          ? { mustPass: [text("rounds up")], changing: [text("rounds down")], fixesBug: true }
          : noStepTests,
      checks: [
        oneOf(whim, [
          { kind: "tests", command: text("node --test") },
          { kind: "length", path: `${prefix}-${i}.md`, unit: "words", min: 200, max: 800 },
        ] as const),
      ],
      risky: below(8) === 0,
      uses: i % 2 === 0 ? ["tickets"] : [],
    }),
  );
}

function reportFor(whim: Whim): CheckReport {
  const { below, text } = whim;
  const name = text("rounds half days up");
  const tests = { passed: 14, skipped: 0, failed: below(4) === 0 ? [name] : [] };
  const onBase = below(2) === 0 ? { exitCode: 1, failed: [name] } : null;
  const runs: CheckReport["runs"] = [
    { command: text("node --test"), kind: "tests", exitCode: tests.failed.length, tests, onBase, output: "" },
    { command: text("npm run lint"), kind: "operator", exitCode: 0, tests: null, onBase: null, output: "" },
  ];
  return { files: [], runs, sensitive: below(2) === 0 ? [text("test/leave.test.js")] : [] };
}

function answersFor(
  whim: Whim,
  driven: DrivenTask,
  effect: Effect,
): { [K in keyof Answers]: () => Answers[K] } {
  const [{ task }, { id, job }] = [driven, effect];
  const { below, text } = whim;
  const finding = () => ({
    severity: oneOf(whim, ["high", "medium", "low"] as const),
    location: text("Section 2"),
    problem: text("A request for exactly 3 days matches neither rule."),
    suggestion: "",
  });
  const questions = () => [
    {
      text: text("Does **exactly 3 days** need the director?"),
      suggestions: [text("Yes"), text("No, only more than 3")],
      assumption: text("Only more than 3 days does."),
    },
    {
      text: text("Who approves when the manager is away?"),
      suggestions: [text("The manager's own manager, after two working days"), text("HR")],
      assumption: text("The manager's own manager."),
    },
  ];
  const briefed = () =>
    brief({
      ...(below(4) === 0 && {
        startFrom: text("feature"),
        purpose: oneOf(whim, ["change", "review", "fixCi"] as const),
        otherRepositories: [text("payroll")],
      }),
      title: text("Leave approval policy"),
      goal: text("A policy that tells every employee who approves their leave, and how soon."),
      criteria: [text("Managers approve all leave"), text("Over 3 days also needs a director")],
      assumptions: [text("Days are working days")],
      outOfReach: [text("Local employment law on the web"), "payroll"],
      result: oneOf(whim, ["document", "code"] as const),
      actions: below(2) === 0 ? ["deploy"] : [],
      route: (["define", "build"] as const)
        .slice(below(2))
        .map((stage) => ({ stage, goal: text("Settle the rules and write them down"), steps: 2 })),
    });
  const review = () => {
    const reviewed = task.stage?.steps.find((one) => "step" in job && one.id === job.step);
    const met = !reviewed?.id.endsWith("-1") || reviewed.spec.endsWith("0") || below(5) === 0;
    return {
      criteria: Array.from({ length: reviewed?.criteria ?? 0 }, (_, i) => ({
        number: i + 1,
        evidence: "Seen",
        quote: "",
        met,
      })),
      earlierIssues: (reviewed ? issuesToMark(reviewed) : []).map((id) => ({
        id,
        status: met ? ("fixed" as const) : ("open" as const),
      })),
      issues: met ? [] : [finding()],
      improvement: "Shorter",
      summary: text("The policy is ready."),
      misquoted: [],
      score: (met ? 80 : 50) + below(20),
    };
  };
  const growth = () => ({
    reason: text("The form needs a rule for half days first."),
    guidance: text("Use a table of cases."),
    existing: [],
  });
  const citations = () =>
    [
      null,
      { kind: "file", path: text("rules.md"), line: 3 } as const,
      { kind: "message", author: text("Ann"), url: "https://example.com/message" } as const,
    ].map((found, i) => ({
      number: i + 1,
      claim: "",
      source: text("rules.md"),
      quote: text("Ask first."),
      found,
    }));
  const statuses = ["met", "met", "unmet", "unverified", "later"] as const;
  return {
    read: () => ({
      material: `m${id}`,
      parts: 0,
      noticed:
        below(4) === 0 ? [{ name: text("plan.docx"), notices: [text("Its pictures were not read.")] }] : [],
      channel: task.channel,
      unreadable:
        below(4) === 0
          ? [{ id: "F1", name: text("scan.tiff"), reason: text("Tiller cannot read this type of file.") }]
          : [],
    }),
    digest: () => ({ text: "Digest" }),
    intake: () => ({
      decision:
        below(3) > 0
          ? { kind: "brief", brief: briefed(), step: below(3) === 0 ? stepsFor(whim, "s", 1)[0]! : null }
          : below(3) > 0
            ? { kind: "questions", questions: questions() }
            : { kind: "quick", startFrom: oneOf(whim, ["", text("feature")]) },
    }),
    answer: () => ({ text: text("Two are left.[1]"), citations: citations() }),
    replies: () => ({
      changes: below(2) === 0 ? [{ message: 1, constraint: text("Cover interns."), alters: "nothing" }] : [],
      decidesInWords: true,
      reply: "",
    }),
    recheck: () => ({ risks: [finding()] }),
    quick: () => ({
      citations: citations(),
      text: text(
        "## Leave\n\n| Days | Approver |\n|---|---|\n| 1–3 | Manager |\n| 4+ | **Director** |\n\n1. Ask in `#leave`\n   - a week ahead\n2. Wait\n\n> See [the handbook](https://example.com/h).",
      ),
    }),
    listen: () => ({
      questions: [1, 2].map((number) => ({
        number,
        status: oneOf(whim, ["open", "answered", "disputed"] as const),
        answer: text("Only more than 3 days."),
        message: 1,
      })),
      reply: text("Yes, working days."),
      otherRequests: [],
    }),
    mention: () => ({
      intent: oneOf(whim, ["question", "lookUp", "courtesy", "change"] as const),
      citations: [],
      startFrom: oneOf(whim, ["", text("feature")]),
      reply: text("Two steps are left."),
      constraint: text("Cover contractors too."),
      alters: oneOf(whim, ["nothing", "plan", "brief"] as const),
    }),
    ...answersOnGitHub(whim, driven, effect, () => reportFor(whim)),
    prepare: () => ({
      commit: "3f9c2a71be04d5a6",
      survey: "s",
      ...(task.base && { carried: { trees: [], conflicts: below(2) === 0 ? [text("leave.js")] : [] } }),
    }),
    plan: () =>
      below(12) === 0
        ? {
            outcome: oneOf(whim, ["alreadyDone", "impossible"] as const),
            reason: text("The handbook has it."),
            questions: [],
          }
        : plan(stepsFor(whim, `p${id}`, oneOf(whim, [1, 2, 3, 3, 2, 12, 30])), {
            summary: text("Rules and form side by side, then the guide."),
            risks: [text("Half days may need a rule of their own")],
            lessons: [text("Say whether days are working days")],
          }),
    smallPlan: () =>
      plan(stepsFor(whim, `s${id}`, 1).map((one) => ({ ...one, criteria: briefed().criteria }))),
    work: () => ({ summary: "Done" }),
    check: () => checked(reportFor(whim), { diffBytes: oneOf(whim, [500, 10_000, 30_000]) }),
    test: () => checked(reportFor(whim)),
    screen: () => ({ faults: [] }),
    review,
    merge: () => ({ tree: `t${id}`, conflicts: [] }),
    grow: () =>
      below(2) === 0
        ? { ...growth(), questions: questions(), steps: [] }
        : { ...growth(), questions: [], steps: stepsFor(whim, `g${id}`, oneOf(whim, [1, 6])) },
    compensate: () => ({ ...growth(), kind: "approach", role: "", steps: [] }),
    doubt: () => ({ risks: [finding()] }),
    assess: () => ({
      misquoted: [],
      summary: text("The policy covers every length of leave."),
      criteria: [1, 2].map((number) => ({
        number,
        status: oneOf(whim, statuses),
        evidence: text("Section 2 states the rule."),
        quote: text("Leave of more than 3 days also needs a director."),
      })),
    }),
    call: () =>
      below(2) === 0
        ? { outcome: "unknown", output: null, cause: text("The server went away.") }
        : {
            outcome: oneOf(whim, ["succeeded", "failed"] as const),
            output: driven.blobs.add(text("Comment 2 added.")),
            cause: null,
          },
    act: () => ({
      succeeded: below(3) > 0,
      detail: text("Finished in 41 s"),
      url: below(2) === 0 ? "https://example.com/pull/7" : null,
      ...(job.kind === "act" &&
        job.action.tree &&
        job.action.command === null && { pushed: { commit: "pushed", pullRequest: 7 } }),
    }),
  };
}

function resultFor(whim: Whim, driven: DrivenTask, effect: Effect): Result {
  const { below, text } = whim;
  const { id, job } = effect;
  if (below(job.kind === "replies" ? 2 : 60) === 0)
    return {
      type: "fault",
      fault: { kind: "lasting", cause: text("The model refused the key. Check ANTHROPIC_API_KEY.") },
      transcript: null,
    };
  if (job.kind === "doubt" && below(3) === 0) {
    const cause = text("The vendor is overloaded.");
    const fault = { kind: "passing", cause, retryAfterMs: hourMs, outage: true } as const;
    return { type: "fault", fault, transcript: null };
  }
  if (nameToSeek(effect) !== null) return soughtOnGitHub(whim, driven, effect);
  if (job.kind !== "work") {
    const answer = { job: job.kind, value: answersFor(whim, driven, effect)[job.kind]() };
    return { type: "answered", answer, transcript: null } as Result;
  }
  if (below(15) === 0) return { type: "recalled", tree: `t${id}`, summary: "Done", score: 90, issues: [] };
  const uses = driven.task.stage?.steps.find((one) => one.id === job.step)?.uses ?? [];
  if (uses.includes("tickets") && below(6) === 0) {
    const json = JSON.stringify({ id: "HR-7", body: text("The policy is ready.") }, null, 2);
    return {
      type: "callAsked",
      call: { connection: "tickets", tool: text("add_comment"), arguments: driven.blobs.add(json) },
    };
  }
  const command = text("npm run build");
  const ran = { type: "toolsRan", transcript: "x", tree: `t${id}` } as const;
  if (below(15) === 0) return { ...ran, failedCalls: [command, command], end: null };
  const question = { text: "Half days?", suggestions: [], assumption: "No" };
  const end =
    below(15) === 0 ? ({ kind: "gap", question } as const) : ({ kind: "finished", summary: "Done" } as const);
  return { ...ran, failedCalls: [], end };
}

function choiceFor(whim: Whim, { choices }: Hold): Choice {
  const name = whim.below(3) > 0 ? choices[0] : oneOf(whim, choices);
  const reason = whim.text("Keep it to one page, and leave sick leave out.");
  if (name === "edit") return { name, steps: stepsFor(whim, "e", 2), existing: [] };
  if (name === "pick") return { name, repository: "hr-portal" };
  if (name === "sendBack") return { name, stage: 0, reason };
  const reasoned = ["reject", "guide", "overrule", "requestChanges"].includes(name ?? "");
  return (reasoned ? { name, reason } : { name }) as Choice;
}

function interrupt(whim: Whim, driven: DrivenTask) {
  const by = oneOf(whim, [requester, teammate]);
  const said = {
    type: "said",
    messageId: `${driven.task.nextId}.0`,
    text: "Well",
    mentionsTiller: whim.below(3) > 0,
    files: [] as string[],
    by,
  } as const;
  const holdId = driven.task.holds[0]?.id ?? 0;
  driven.atMs += oneOf(whim, [0, 5, 80]) * hourMs;
  driven.apply(
    oneOf(whim, [
      said,
      said,
      { type: "woke" },
      { type: "woke" },
      { type: "paused", by },
      { type: "handedOver", by, to: by === requester ? teammate : requester },
      { type: "threadLost", cause: whim.text("The channel was archived.") },
      { type: "suggestionPicked", holdId, question: 0, suggestion: whim.below(2), by },
    ] as const),
  );
}

/** Takes a task one event further, by a model's answer or by something that a person does. */
export function wander(whim: Whim, driven: DrivenTask) {
  const { task } = driven;
  const by = task.requester === requester.id ? requester : { ...teammate, actions: ["deploy"] };
  const effect = task.effects.find(({ state }) => state.phase === "due");
  // People often go on with the card that they were reading, when a later one reports a failure.
  const holds = task.holds.filter(({ subject }) => subject.kind !== "greenGate");
  const hold = holds.at(whim.below(3) === 0 ? 0 : -1);
  if (task.paused) driven.apply({ type: "resumed", by });
  else if (task.holds.some((one) => isClickDue(task, one))) driven.apply({ type: "woke" });
  else if (task.git.following && !effect && !hold) bringFeedback(whim, driven);
  else if (whim.below(effect ? 40 : 3) === 0) interrupt(whim, driven);
  else if (effect && driven.start(effect, usd(whim.below(80) === 0 ? 9 : 0)))
    driven.finish(effect, resultFor(whim, driven, effect));
  else if (hold) driven.apply({ type: "holdSettled", holdId: hold.id, choice: choiceFor(whim, hold), by });
}
