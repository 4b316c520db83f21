import { languageOf } from "../../text/languages.js";
import { sentence } from "../../text/sentence.js";
import { answerRequest, maxExchanges } from "../answer/answer.js";
import type { Browsed } from "../browsed.js";
import { fromLastAnswer, startingFrom } from "../answer/named-commit.js";
import { baseBranchName } from "../branches/place.js";
import { newGitState } from "../branches/state.js";
import type { Requested, Timed } from "../events.js";
import type { Answers } from "../jobs.js";
import { startingBudget } from "../kernel/budget.js";
import { clip, type Decision, type Refusal, storeBlob } from "../kernel/decision.js";
import type { Fault } from "../kernel/fault.js";
import { invalid } from "../kernel/retries.js";
import { nothing } from "../kernel/spend.js";
import type { SmallStep } from "../plan/plan.js";
import { minuteMs, type Policy } from "../policy.js";
import { asksForSchedule, scheduleProblems } from "../schedule/proposal.js";
import type { Timing } from "../schedule/timing.js";
import type { Task } from "../task.js";
import { ask, questionProblems } from "../thread/discussion.js";
import { type Brief, briefProblems } from "./brief.js";
import { chooseWorkspace, offeredActions, workspaceFault } from "./repositories.js";
import { sizeOf, withRoute, type Written } from "./small-task.js";

export function refuseRequest({ by, running }: Requested, { limits }: Policy): Refusal | undefined {
  if (by.standing !== "member") return { reason: "notMember" };
  const limit = limits.runningTasksPerPerson;
  return running >= limit ? { reason: "tooManyTasks", limit } : undefined;
}

export function newTask(event: Timed<Requested>, { limits, nativeMissing }: Policy): Task {
  return {
    id: event.taskId,
    title: clip(event.text, 80),
    language: languageOf(event.text),
    channel: event.channel,
    thread: event.thread,
    requester: event.by.id,
    createdAtMs: event.atMs,
    nextId: 1,
    phase: { name: "intake", mayBeQuick: true },
    paused: null,
    requests: [],
    material: null,
    reread: true,
    unread: [],
    questionRounds: 0,
    constraints: [],
    recheck: null,
    quickAnswer: null,
    exchanges: [],
    answeredAt: null,
    brief: null,
    route: [],
    approvedAllBy: null,
    schedule: null,
    run: null,
    base: null,
    git: newGitState(),
    sandbox: nativeMissing === null ? "native" : "embedded",
    mayReuse: true,
    closed: [],
    stage: null,
    set: { tree: null, tests: [], deliverables: [] },
    overrules: [],
    calls: [],
    sources: [],
    hasReadPrivate: false,
    declinedStep: false,
    accepted: null,
    holds: [],
    effects: [],
    posts: [],
    budget: startingBudget(limits),
    spent: nothing,
    spentOnTalk: nothing,
    clock: { workedMs: 0, countedToMs: event.atMs, allowanceMs: limits.taskMinutes * minuteMs },
  };
}

export function beginTask(d: Decision, { text, conversation = [] }: Requested): void {
  d.task.requests.push(storeBlob(d, text));
  d.task.exchanges = conversation
    .slice(-maxExchanges)
    .map(({ question, answer }) => ({ question: storeBlob(d, question), answer: storeBlob(d, answer) }));
}

export function mayAsk(task: Task, { limits }: Policy): boolean {
  return task.questionRounds < limits.questionRounds;
}

export function intakeAnswered(
  d: Decision,
  { decision, citations = [], lessons = [], timing }: Answers["intake"],
  browsed: Browsed | null,
): Fault | void {
  const { task } = d;
  switch (decision.kind) {
    case "questions": {
      if (!mayAsk(task, d.policy)) return invalid([sentence("rules.noMoreQuestions")]);
      const problems = questionProblems(decision.questions);
      if (problems.length > 0) return invalid(problems);
      task.questionRounds += 1;
      task.phase = { name: "asking" };
      return ask(d, decision.questions, null);
    }
    case "answer":
    case "quick":
      if (task.phase.name === "intake" && !task.phase.mayBeQuick)
        return invalid([sentence("rules.needsBrief")]);
      if (decision.kind === "answer") return answerRequest(d, { text: decision.text, citations }, browsed);
      task.phase = { name: "quick", startFrom: startingFrom(d, decision.startFrom) };
      return;
    case "brief": {
      const brief = fromLastAnswer(task, decision.step ? withRoute(decision.brief) : decision.brief);
      const readOtherFiles = browsed !== null && !["", baseBranchName].includes(brief.startFrom);
      return adoptBrief(d, brief, decision.step, { lessons, timing: timing ?? null, readOtherFiles });
    }
  }
}

function adoptBrief(
  d: Decision,
  brief: Brief,
  step: SmallStep | null,
  { timing, ...written }: Written & { timing: Timing | null },
): Fault | void {
  const { task, policy } = d;
  const offered = offeredActions(task, policy);
  const unknown = brief.actions.filter((name) => !offered.includes(name));
  const problems = [
    ...briefProblems(brief),
    ...scheduleProblems(task, brief, timing),
    ...unknown.map((name) => sentence("rules.unknownAction", { name })),
  ];
  if (problems.length > 0) return invalid(problems);
  const fault = workspaceFault(d, brief);
  if (fault) return fault;
  takeBrief(d, brief, {
    ...sizeOf(d, brief, step, written),
    timing: asksForSchedule(task, brief) ? timing : null,
  });
}

/** Makes a brief the task's own, and goes on to its workspace and its first plan. */
export function takeBrief(
  d: Decision,
  brief: Brief,
  terms: Pick<NonNullable<Task["brief"]>, "size" | "plan" | "timing">,
): void {
  const { task, policy } = d;
  const firstStage = task.closed.length;
  task.answeredAt = null;
  task.title = clip(brief.title, 80) || task.title;
  task.language = clip(brief.language, 40) || task.language;
  task.brief = {
    ref: storeBlob(d, brief),
    criteria: brief.criteria.length,
    result: brief.result,
    formats: [...new Set(brief.formats)],
    actions: [...new Set(brief.actions)],
    startFrom: clip(brief.startFrom, 400),
    purpose: brief.purpose,
    firstStage,
    approved: false,
    ...terms,
  };
  const legs = brief.route.map(({ stage, goal, steps }) => ({
    name: stage,
    goal: storeBlob(d, goal),
    steps: Math.min(Math.max(Math.round(steps), 1), policy.limits.stepsPerStage),
  }));
  task.route = [...task.route.slice(0, firstStage), ...legs];
  chooseWorkspace(d, brief);
}
