import { z } from "zod";

const People = z.array(
  z.string().regex(/^[UWS][A-Z0-9]+$/, "Use a member id (U…) or a user group id (S…), not a name."),
);

/** The part of `tiller.yml` that says who may decide. */
export const SlackSettings = z.object({
  /** By channel id or `#name`. They decide along with each task's requester. */
  approvers: z.record(z.string(), People).default({}),
  /** By the name of an operator's action. */
  actionApprovers: z.record(z.string(), People).default({}),
});
export type SlackSettings = z.infer<typeof SlackSettings>;
