/** What the tool loop's rules say. */
export const agent = {
  outsideNotApproved:
    "The model asked for a tool that changes something outside Tiller. No approval covers that, so none of its calls were run.",
  repeatedCall: ({ call }: { call: string }): string =>
    `The model was stopped for repeating a call that kept failing: ${call}`,
};
