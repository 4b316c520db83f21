import { z } from "zod";

export const Channel = z.object({ id: z.string(), name: z.string(), shared: z.boolean() });
export type Channel = z.infer<typeof Channel>;

/** `channels` are ids, `#names` or `*`. A channel that is shared with another organisation must be named. */
export function isGrantedTo({ id, name, shared }: Channel, channels: string[]): boolean {
  return channels.some((grant) => grant === id || grant === `#${name}` || (grant === "*" && !shared));
}
