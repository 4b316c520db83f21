import type { Json, Step } from "../step.js";

/** The sender's record has plainer names for a post in progress and for its checks for duplicates. */
export const sender: Step = {
  records: {
    "sent/": (sent) => {
      sent.pending = sent.flight ?? null;
      sent.duplicateChecks = (sent.doubts ?? []).map(({ flight, atMs }: Json) => ({ pending: flight, atMs }));
      delete sent.flight;
      delete sent.doubts;
    },
  },
};
