import { expect, it } from "vitest";
import { type Bundle, bundled } from "../core/simulation/bundle.js";

/** Each changes one piece of the core's real source. If that piece is rewritten, rewrite its row. */
const breaks: [rule: number, what: string, file: string, from: string, to: string][] = [
  [
    1,
    "a plan runs unapproved",
    "approval.ts",
    "if (inAdvance === null || letsTestsGo || !isGrantedInAdvance(d, proposed)) return;",
    "",
  ],
  [1, "a risky step does not wait", "progress.ts", "awaitsOwnApproval(step)", "false"],
  [1, "a declined step is added again", "grant.ts", "if (task.declinedStep ||", "if ("],
  [
    1,
    "a coder joins a plan of writers",
    "grant.ts",
    "kindsOf(d, added).every((kind) => granted.includes(kind))",
    "true",
  ],
  [1, "a later plan brings code to a document", "grant.ts", "|| !changesCode", "|| true"],
  [1, "a writer changes code", "rounds.ts", "...ungrantedChanges(d, step, changes, approvedPaths),", ""],
  [1, "growth has no cap", "allowances.ts", "added > allowance.addedSteps ||", ""],
  [1, "an action runs unapproved", "actions.ts", "if (!task.phase.approved)", "if (false)"],
  [1, "a protected branch is pushed to", "target.ts", "&& !branch.isProtected", ""],
  [1, "a fork's code runs unasked", "start.ts", "!place.foreign ||", "true ||"],
  [1, "an answer takes the base for a named commit", "effect.ts", "&& loop.browsed === null", "&& false"],
  [1, "a fork's code is pushed", "target.ts", "if (start?.foreign) return null;", ""],
  [1, "rounds of feedback have no bound", "feedback-round.ts", "inAdvance.roundsLeft -= 1;", ""],
  [1, "a fork's code gets an operator's secrets", "actions.ts", "task.git.start?.foreign ?", "false ?"],
  [3, "a moved branch is pushed to unchecked", "actions.ts", "if (awaited && moved)", "if (false)"],
  [2, "anyone decides", "waiting.ts", "person.id === task.requester || person.approver", "true"],
  [2, "steering leaves old holds open", "scheduling.ts", "&& !keeps(hold)", "&& false"],
  [3, "any review is a pass", "rounds.ts", "!passes(review, [...draft.open, ...findings])", "false"],
  [3, "failed checks are ignored", "rounds.ts", "failures.length > 0", "false"],
  [3, "a gate checks only at the end", "gate.ts", "task.set.tree !== stage.before.tree ||", ""],
  [3, "a failure of the base is a pass", "gate.ts", "...allReservations(checked),", ""],
  [3, "code with no tests is proven", "gate.ts", "changes.some(isCode) &&", "false &&"],

  [
    3,
    "a broken earlier check is a plain pass",
    "checked-files.ts",
    "failedChecks(earlier,",
    "failedChecks({ ...earlier, files: [] },",
  ],
  [
    3,
    "a review rests on a false quotation",
    "rounds.ts",
    "{ misquoted, ...given }",
    "{ absent: misquoted = [], ...given }",
  ],
  [3, "a criterion rests on a false quotation", "acceptance.ts", "quote !== row.quote", "false"],
  [3, "a criterion is put off for ever", "acceptance.ts", "stands: !subject.putOff", "stands: true"],
  [3, "an overrule is on no result", "close-stage.ts", "task.accepted.stands = false", "{}"],
  [3, "open findings are dropped", "progress.ts", "draft.open.map(({ id }) => id)", "[]"],
  [3, "a changed result leaves out a new file", "progress.ts", ", ...(checked?.delivers ?? [])", ""],
  [3, "no gate is red", "gate.ts", "failures.length > 0", "false"],
  [4, "calls in flight reserve nothing", "budget.ts", "plus(task.spent, reserved(task))", "task.spent"],
  [
    4,
    "an unknown cost is free",
    "attempts.ts",
    "cost ?? unknownCost(d, effect.state)",
    "cost ?? { microUsd: 0, unpricedTokens: 0 }",
  ],
  [
    4,
    "a call reserves more than is left",
    "attempts.ts",
    "atMost(event.worstCase, available(d, effect, event.today))",
    "event.worstCase",
  ],
  [5, "rounds have no limit", "rounds.ts", "draft.round >= draft.lastRound", "false"],
  [5, "a starved task asks nobody", "budget.ts", "if (hold || !largest", "if (true || !largest"],
  [6, "a cancel stops nothing", "control.ts", "dropJobs(d, () => true, closure);", ""],
  [6, "a cancel forgets a running action", "scheduling.ts", "!changesOutside(job) &&", ""],
  [1, "a skipped call is made", "call-approval.ts", 'choice.name === "approve"', "true"],
  [
    1,
    "a lost call is made again",
    "attempts.ts",
    'changeBrokeOff(d, effect.job, "unknown", cause);',
    '{ changeBrokeOff(d, effect.job, "unknown", cause); handleFault(d, effect, { kind: "passing", cause, retryAfterMs: 0 }, null); }',
  ],
  [1, "a step asks for the same call again", "call-approval.ts", "if (own)", "if (false)"],
  [1, "a step calls any connection", "call-approval.ts", "!step?.uses.includes(call.connection)", "!step"],
  [1, "an added step gets any connection", "grant.ts", "&& !approved.some(covers)", "&& false"],
  [
    1,
    "connections are approved in advance",
    "grant.ts",
    "steps.some(({ uses }) => uses.length > 0)",
    "false",
  ],
  [3, "an unknown call is on no result", "acceptance.ts", "...callsNotShown(task),", ""],
  [6, "a cancel forgets a running call", "jobs.ts", '|| job.kind === "call"', ""],
  [7, "a call's card outlives a change", "recheck.ts", "outdateWaitingCalls(d);", ""],
  [8, "a withdrawn connection is called", "attempts.ts", "connectionFault(d, effect.job) ??", ""],
  [8, "a withdrawn repository is worked on", "attempts.ts", "repositoryFault(d, effect) ??", ""],
  [8, "a repository is on everywhere", "repositories.ts", "isGrantedTo(channel, channels)", "true"],
  [
    8,
    "any repository's action is offered",
    "repositories.ts",
    "granted.includes(repository))\n    .map",
    "true)\n    .map",
  ],
  [8, "a shared channel gets what all channels do", "channel.ts", " && !shared", ""],
  [8, "a channel's being shared goes unnoticed", "reading.ts", "task.channel = channel;", ""],
  [8, "the web is on everywhere", "web-access.ts", "isGrantedTo(channel, web.channels)", "true"],
  [8, "a plan uses what it likes", "new-steps.ts", "...useProblems(task, policy, steps),", ""],
  [8, "a connection is on everywhere", "uses.ts", "isGrantedTo(channel, channels)", "true"],
  [
    7,
    "plain replies are not read",
    "messages.ts",
    "mentionsTiller || (decides && isOpen &&",
    "mentionsTiller || (false &&",
  ],
  [7, "an edit is not read", "messages.ts", '(decides && task.phase.name !== "ended")', "false"],
  [
    7,
    "a mention that is edited in is a repeat",
    "messages.ts",
    "(known.mentionsTiller || !mentionsTiller)",
    "true",
  ],
  [7, "bystanders' talk is paid for", "messages.ts", "(decides && isOpen &&", "(isOpen &&"],
  [
    7,
    "a reply that is no answer is dropped",
    "discussion.ts",
    "((mentionsTiller && !onlyFiles) || answers)",
    "true",
  ],
  [7, "Approve overtakes a reply", "waiting-clicks.ts", "behind.length === 0", "true"],
  [7, "every click waits", "waiting-clicks.ts", "!approves(choice.name) ||", ""],
  [7, "a click waits in silence", "waiting-clicks.ts", "!cannotRead(d.task)", "true"],
  [7, "a second click waits too", "waiting-clicks.ts", "earlier?.warned &&", "false &&"],
  [7, "a review outlives a change", "recheck.ts", 'kind === "review" ||', ""],
  [
    7,
    "passed work is not rechecked",
    "recheck.ts",
    "!states.some(mayPassAsItIs) && task.closed.length === 0",
    "true",
  ],
  [7, "a conflict leaves the gate green", "recheck.ts", "recheck?.conflicts?.found ?? []", "[]"],
  [7, "a slight conflict is dropped", "gate.ts", ", ...stage.lesserConflicts", ""],
  [7, "an upload changes nothing", "uploads.ts", "task.brief ||", ""],
  [7, "a teammate overrides the brief", "discussion.ts", "!given.decides &&", "false &&"],
  [
    7,
    "an unreadable file answers",
    "discussion.ts",
    "source && hasOnlyUnreadableFiles(d.task, source)",
    "false",
  ],
  [
    1,
    "a schedule's approval starts its work",
    "approval.ts",
    "if (subject.schedule) return",
    "if (false) return",
  ],
  [1, "a schedule has unseen stages", "proposal.ts", "brief.route.length > 1 ||", ""],
  [1, "a schedule's cap is not its card's", "proposal.ts", "cap: budget", "cap: estimate"],
  [1, "a run makes a schedule", "proposal.ts", "run === null &&", ""],
  [1, "a schedule covers a rewritten brief", "run.ts", "run.brief === brief?.ref &&", ""],
  [
    1,
    "a schedule covers another repository",
    "run.ts",
    "&& run.repository === (base?.repository ?? null)",
    "",
  ],
  [
    4,
    "a schedule's run ignores its cap",
    "run.ts",
    "atMost(cap, ceiling(d.policy.limits))",
    "ceiling(d.policy.limits)",
  ],
  [1, "a schedule follows the clock back", "schedule.ts", "Math.max(nowMs, doneToMs)", "nowMs"],
  [
    1,
    "a schedule runs each missed time",
    "schedule.ts",
    "fromNow(next, clock)",
    "fromNow(next, { ...clock, nowMs: dueMs })",
  ],
  [1, "a schedule outlives its owner", "schedule.ts", 'if (!ownerIsThere) return "ownerGone";', ""],
  [2, "anyone controls a schedule", "schedule.ts", "(by.id === owner || by.approver)", "true"],
  [5, "a schedule runs unread for ever", "schedule.ts", ' || verdict === "unread"', ""],
  [5, "a schedule sleeps after the clock was ahead", "schedule.ts", "return skipsTimes ?", "return false ?"],
];

const skipAndOverrule = ({ given, brief, step }: Bundle) =>
  given({ brief: brief(["verify", "deliver"]), plans: [[step("a")], [step("b", { risky: true })]] })
    .click("approve")
    .click("accept")
    .click("approve")
    .click("skip")
    .click({ name: "overrule", reason: "Fine" });

const scheduledRun = ({ answer, brief, plan, smallTask, step, usd }: Bundle) => ({
  run: {
    origin: null,
    approval: {
      timing: { cron: "0 9 * * 1", zone: "UTC" },
      estimate: usd(1),
      cap: usd(5),
      size: { name: "small" },
      repository: null,
      by: "requester",
      requests: [],
      constraints: [],
      brief: brief(["build"], { usesRepository: true }),
      plan: plan([step("task")]),
    },
  },
  always: {
    intake: smallTask({ goal: "Something else" }),
    smallPlan: answer("smallPlan", plan([step("task")])),
  },
});

/** Paths that random tasks reach too seldom. The same checker watches them. */
const stories: Record<string, (bundle: Bundle) => unknown> = {
  "a review rests on a false quotation": ({ given, reviews }) =>
    given({ always: { review: reviews({ misquoted: [1] }) } }).click("approve"),
  "a criterion rests on a false quotation": ({ given, assessment }) =>
    given({ always: { assess: assessment(1, "met", [1]) } }).click("approve"),
  "a criterion is put off for ever": ({ given, brief, step, assessment, toolsRan }) => {
    const t = given({
      brief: brief(["verify", "deliver"]),
      plans: [[step("a")], [step("b")]],
      first: { assess: [assessment(1, "later")] },
    });
    t.click("approve").click("accept");
    t.script(
      "tools",
      toolsRan(t.task.set.tree, { end: { kind: "finished", summary: "Nothing to do", reasons: [] } }),
    ).click("approve");
  },
  "an overrule is on no result": skipAndOverrule,
  "a schedule covers a rewritten brief": (bundle) =>
    bundle
      .given({ ...scheduledRun(bundle), stalled: ["smallPlan"] })
      .steer("Do something else", "brief")
      .release(),
  "a schedule covers another repository": (bundle) =>
    bundle.given({ ...scheduledRun(bundle), policy: bundle.withRepository }),
};

it.each(breaks)("catches a breach of rule %d: %s", async (rule, what, file, from, to) => {
  const bundle = await bundled({ file, from, to });
  const play = stories[what] ?? (() => bundle.simulate(1, 3000));
  expect(() => play(bundle)).toThrow(`Rule ${rule} is broken`);
});
