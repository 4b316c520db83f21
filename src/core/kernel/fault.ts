import { z } from "zod";

/** Why a job gave no result. `cause` is a whole sentence for a person, with the remedy where there is one. */
export const Fault = z.discriminatedUnion("kind", [
  /** A rate limit, an overload or the network: worth trying again. */
  z.object({ kind: z.literal("passing"), cause: z.string(), retryAfterMs: z.number().nullable() }),
  z.object({ kind: z.literal("invalid"), cause: z.string() }),
  z.object({ kind: z.literal("cutOff"), cause: z.string() }),
  /** A bad key, a spend cap, an unknown model, a refusal: only a person can clear it. */
  z.object({ kind: z.literal("lasting"), cause: z.string() }),
]);
export type Fault = z.infer<typeof Fault>;
