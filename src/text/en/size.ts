/** How much process a task gets. */
export const size = {
  smallPlanTitle: ({ version }: { version: number }): string =>
    `Small task${version > 1 ? `, version ${version}` : ""}`,
  small: "Small task: one step, checked by code and reviewed once.",
  full: "Full task: each step is checked and reviewed, and the result is judged separately.",
  raised: {
    scope: "Full task, since it has more parts than a small one.",
    ci: "Full task, since its plan is made from CI's logs.",
    replanned: "Full task, since its plan was written again.",
    large: "Tiller raised this to a full task, since the work turned out large.",
    sensitive: "Tiller raised this to a full task, since it changes sensitive files.",
    failedRound: "Tiller raised this to a full task, since a round failed.",
  },
};
