/** Why a job could not be run. */
export const runtime = {
  interrupted: "The work was interrupted.",
  internalError: "Tiller met an internal error, which is in its log.",
  roleGone: ({ role }: { role: string }): string =>
    `The role "${role}" has no prompt file any more. Put it back, or change the plan.`,
  inputTooLarge: ({ role, tokens }: { role: string; tokens: number }): string =>
    `This call's input does not fit in ${tokens} tokens. Raise inputTokens in the prompt file ${role}.md.`,
};
