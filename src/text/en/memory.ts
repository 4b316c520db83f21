interface Lesson {
  title: string;
  body: string;
}
interface Reached {
  reached: number;
}

const lesson =
  (opening: string) =>
  ({ title, body }: Lesson): string =>
    `${opening} "${title}": ${body}`;

/** A lesson, by where it came from. It names its task, so that it stands alone. */
export const lessons = {
  answer: lesson("Decided in"),
  rejection: lesson("A plan was rejected in"),
  sendBack: lesson("Work was sent back in"),
  change: lesson("A change was asked for in"),
  stuck: lesson("A step got stuck in"),
  guidance: lesson("Guidance for a stuck step in"),
  reflection: lesson("Learnt in"),
};

/** The diagnoses in the archive of failures. */
export const failures = {
  outOfRounds: "It used all of its rounds.",
  noProgress: "Its score stopped improving.",
  sameIssues: "A round fixed none of the issues that it was given.",
  outOfTurns: "Its worker ran out of turns.",
  repeatedCall: "Its worker kept repeating a call that failed.",
  tooManyGaps: "Its worker kept lacking information.",
  unscored: ({ failedAt }: { failedAt: string }): string => `failed ${failedAt}`,
  step: ({ why, scores, problems }: { why: string; scores: string[]; problems: string[] }): string =>
    [
      why,
      ...(scores.length > 0 ? [`Scores by round: ${scores.join(", ")}.`] : []),
      ...(problems.length > 0 ? [`Kept failing: ${problems.join(" / ")}`] : []),
    ].join(" "),
  job: ({ job, cause }: { job: string; cause: string }): string => `The ${job} job failed: ${cause}`,
  stuck: ({ title, diagnosis }: { title: string; diagnosis: string }): string =>
    `"${title}" was stuck. ${diagnosis}`,
  redGate: ({ stage, problems }: { stage: string; problems: string[] }): string =>
    `The ${stage} gate was red: ${problems.join(" / ")}`,
  growth: ({ reached }: Reached): string => `The stage reached its limit with ${reached} added steps.`,
  stageTime: ({ reached }: Reached): string =>
    `The stage reached its limit after ${reached} minutes of work.`,
  taskTime: ({ reached }: Reached): string => `The task reached its limit after ${reached} minutes of work.`,
};
