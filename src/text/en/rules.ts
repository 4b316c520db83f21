import { shortfalls } from "./shortfalls.js";

/** What the core's rules say. */
export const rules = {
  ...shortfalls,

  // Refused choices
  giveReason: "Give a reason.",
  choiceNotOffered: "That choice is not on this card.",
  answerNotOffered: "That answer is not on this card.",
  repositoryNotOffered: "That repository is not on this card.",
  stageNotOffered: "Choose this stage or an earlier one.",

  // Faults
  stoppedMidway: "Tiller was stopped in the middle of this work.",
  noAnswerInTime: "The model used up its turns without giving an answer.",
  unusableTwice: ({ cause }: { cause: string }): string => `The model's answer was unusable twice. ${cause}`,
  cutOffTwice: ({ cause }: { cause: string }): string =>
    `${cause} If this goes on, mention Tiller and ask for smaller steps.`,
  dailyBudgetUsed: ({ setting }: { setting: string }): string =>
    `This installation's daily budget is used up. Retry after midnight UTC, or ask the operator to raise limits.dailyBudget${setting}.`,
  repositoryNotGranted: ({ repository }: { repository: string }): string =>
    `The repository "${repository}" is not available in this channel. The operator can grant it under repositories in tiller.yml.`,
  needsNative: ({ nativeMissing }: { nativeMissing: string }): string =>
    `This work needs the native sandbox. ${nativeMissing}`,
  otherRepository: ({ inUse, repository }: { inUse: string; repository: string }): string =>
    `This task has work on "${inUse}". Start a new thread for "${repository}".`,
  problems: ({ problems }: { problems: string[] }): string => problems.join(" "),

  // What is wrong with a model's answer. The model is told, and so is a person if it happens twice
  notJson: ({ said }: { said: string | null }): string =>
    `The answer is not one JSON object: ${said ?? "it is empty"}.`,
  offSchema: ({ issues }: { issues: string[] }): string =>
    ["The answer does not fit its schema:", ...issues].join("\n"),
  noGoal: "The brief has no goal.",
  noCriteria: "The brief has no acceptance criteria.",
  noStages: "The route has no stages.",
  noMoreQuestions: "No more questions: write the brief, and state your assumptions.",
  needsBrief: "This needs a full task: write the brief.",
  emptyAnswer: "The answer is empty.",
  emptyDigest: "The digest is empty.",
  incompleteQuestion: "Each question needs its text and the assumption that you would make.",
  unfoundedAnswer: "An answered question needs its answer, and the number of the message that gave it.",
  noReply: "A question needs a reply.",
  noConstraint: "A change needs its constraint.",
  questionsOrSteps: "Ask questions or add steps, not both.",
  gapUnanswered: "Ask a question, add steps, or give the worker guidance.",
  questionsForBug: "For a bug, add steps or none; ask no questions.",
  noGuidance: "Say in the guidance what is to be done differently.",
  scoreRange: "The score must be from 0 to 100.",
  noImprovement: "Name at least one possible improvement, even on a pass.",
  minScoreRange: "minScore must be from 0 to 100.",
  routeOrder: ({ stages }: { stages: string[] }): string =>
    `The route must use each stage at most once, in this order: ${stages.join(", ")}.`,
  unknownAction: ({ name }: { name: string }): string => `There is no action named "${name}".`,
  questionCount: ({ maxQuestions }: { maxQuestions: number }): string =>
    `Ask from 1 to ${maxQuestions} questions.`,
  suggestionCount: ({ maxSuggestions }: { maxSuggestions: number }): string =>
    `A question has at most ${maxSuggestions} suggestions.`,
  questionsUnheard: ({ count }: { count: number }): string =>
    `Give a status for each question from 1 to ${count}.`,
  roleNotAPeer: ({ peers }: { peers: string[] }): string => `The role must be one of: ${peers.join(", ")}.`,
  criteriaUnjudged: ({ count }: { count: number }): string =>
    `Judge each criterion from 1 to ${count} exactly once, and give evidence for each.`,
  misquoted: ({ numbers }: { numbers: number[] }): string =>
    `The quotation for criterion ${numbers.join(", ")} is not in the work. Copy a passage exactly. If none shows that it is met, judge it again.`,
  issuesUnmarked: ({ unmarked }: { unmarked: string[] }): string =>
    `Mark each earlier issue as fixed or open. Missing: ${unmarked.join(", ")}.`,

  // What is wrong with a plan's steps, whether a model or a person wrote them
  noSteps: "The plan has no steps.",
  tooManySteps: ({ stepsPerStage }: { stepsPerStage: number }): string =>
    `A plan has at most ${stepsPerStage} steps.`,
  stepProblem: ({ id, problem }: { id: string; problem: string }): string => `Step "${id}" ${problem}.`,
  badId: "needs an id of up to 40 lower-case letters, digits or hyphens",
  repeatedId: "has an id that another step has",
  cycle: "depends on itself through a cycle",
  noAction: "needs a title and an action",
  noStepCriteria: "needs at least one criterion, and none may be blank",
  noOutputs: "must name the file that it writes in its outputs",
  noTestsCheck: "needs a tests check",
  unknownNeed: ({ id }: { id: string }): string => `depends on "${id}", which is not a step of this stage`,
  unknownRole: ({ role, roles }: { role: string; roles: string }): string =>
    `has the unknown role "${role}"; the roles are ${roles}`,
  noCommand: ({ kind }: { kind: string }): string => `has a ${kind} check with no command`,
  maxBelowMin: ({ kind }: { kind: string }): string => `has a ${kind} check with max below min`,
  unparsable: ({ path, parsable }: { path: string; parsable: string[] }): string =>
    `has a syntax check on ${path}, which works only for ${parsable.join(" ")}; use a command`,
  unwritable: ({ path }: { path: string }): string => `cannot write "${path}"; use a plain relative path`,
  missingInput: ({ path }: { path: string }): string =>
    `has the input "${path}", which neither exists nor is an output of a step that it depends on`,
  checksOtherFile: ({ path }: { path: string }): string => `checks "${path}", which is not among its outputs`,
  needsBlockedStep: ({ id, other }: { id: string; other: string }): string =>
    `Step "${id}" cannot depend on "${other}", which cannot pass before it.`,

  // Why work failed a round or a gate
  stoppedAtLimit: "It was stopped at its time or memory limit.",
  exited: ({ exitCode }: { exitCode: number }): string => `It exited with ${exitCode}.`,
  noTestsCounted: "It ran no tests that could be counted.",
  testsFailed: ({ count, names }: { count: number; names: string[] }): string =>
    `${count} failed: ${names.join("; ")}`,
  conflict:
    "A step that ran beside this one changed the same lines. The file now has git's conflict markers. If its name ends in ~conflict, it is this step's version of a file whose name was taken: move what is needed to a new file, and remove it.",
  failedAt: ({ location, problem }: { location: string; problem: string }): string =>
    `${location}: ${problem}`,
  codeNotGranted:
    "This step was approved to change documents, and this file is code. Put it back as it was, or remove it if it is new. If it has to change, report a gap.",
  brokeEarlierCheck: ({ problem }: { problem: string }): string =>
    `An earlier step's check no longer holds: ${problem} Mend it, unless what was asked for needs this; then finish as it is, and people will be told.`,
  earlierCheckFails: ({ failure }: { failure: string }): string =>
    `An earlier step's check no longer holds. ${failure}`,
  untested: "No tests or checks were run on this code.",
  quoteNotInWork: ({ number, quote }: { number: number; quote: string }): string =>
    `Criterion ${number} was passed on a quotation that is not in the work: "${quote}"`,
  criterionUnmet: ({ number }: { number: number }): string => `Criterion ${number} is not met.`,
  criterionMisquoted: ({ number }: { number: number }): string =>
    `Criterion ${number} is not met: the quotation given for it is not in the work.`,
  criterionUnverified: ({ number }: { number: number }): string =>
    `Criterion ${number} could not be verified.`,
  stepSkipped: ({ title }: { title: string }): string => `"${title}" was skipped.`,
  stepSetAside: ({ title }: { title: string }): string => `"${title}" was set aside.`,
  scoredLow: ({ title, score, minScore }: { title: string; score: number; minScore: number }): string =>
    `"${title}" scored ${score}, and the plan asks for ${minScore}.`,
};
