/** When the planner has no steps to propose. */
export const noPlan = {
  title: { alreadyDone: "This seems to be done already", impossible: "Tiller sees no way to do this" },
  ask: "please decide how to go on.",
  note: "This is the planner's finding, and nobody has reviewed it. If it is wrong, say what it has missed.",
  continueNote: "“Continue” takes the work so far to its checks.",
  noReason: "Give the reason in summary.",
  noMoreQuestions: "There can be no more questions. Plan on your best assumption, and name it in risks.",
};
