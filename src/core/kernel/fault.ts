import { z } from "zod";
import { say, Text } from "../../text/sentence.js";

/** Why a job gave no result. `cause` is a whole sentence for a person, with the remedy where there is one. */
export const Fault = z.discriminatedUnion("kind", [
  /** A rate limit, an overload or the network: worth trying again. */
  z.object({
    kind: z.literal("passing"),
    cause: Text,
    retryAfterMs: z.number().nullable(),
    /** It lies with a model's vendor and not with the request, so it is waited out. */
    outage: z.boolean().optional(),
    /** Tiller's own process ended in the middle of the work. */
    restart: z.boolean().optional(),
  }),
  z.object({ kind: z.literal("invalid"), cause: Text }),
  z.object({ kind: z.literal("cutOff"), cause: Text }),
  /** A bad key, a spend cap, an unknown model, a refusal: only a person can clear it. */
  z.object({ kind: z.literal("lasting"), cause: Text }),
]);
export type Fault = z.infer<typeof Fault>;

/** Thrown when a job cannot be done at all, such as for a failed clone or setup command. */
export class JobFault extends Error {
  readonly fault: Fault;

  constructor(fault: Fault) {
    super(say(fault.cause));
    this.fault = fault;
  }
}
