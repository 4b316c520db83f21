import { z } from "zod";

const githubUrl = /^(?:https:\/\/|ssh:\/\/git@|git@)github\.com[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/i;
const urlWithSecret = /^https?:\/\/[^/]*@|^[a-z+]+:\/\/[^/@]*:[^/@]*@/i;
const text = z.string().trim().min(1);
const address = text.refine(
  (url) => !urlWithSecret.test(url),
  "Take the credentials out of the URL, and set GITHUB_TOKEN.",
);

/** One entry of `repositories` in tiller.yml. */
export const RepositorySettings = z
  .strictObject({
    url: address.optional(),
    path: text.optional(),
    /** The remote's default branch if left out. */
    base: z
      .string()
      .regex(/^[^\s~^:?*[\\-][^\s~^:?*[\\]*$/, "Give the name of a branch, such as main.")
      .optional(),
    setup: text.optional(),
    setupHosts: z.array(text).default([]),
    /** Names of variables that `setup` is given, and nothing else is. */
    setupEnv: z
      .array(z.string().regex(/^[A-Za-z_]\w*$/, "Give the name of a variable, and not its value."))
      .default([]),
    /** Addresses that submodules may be fetched from. */
    submodules: z.array(address).default([]),
    checks: z.array(text).default([]),
    channels: z.array(text),
    github: z
      .string()
      .regex(/^[\w.-]+\/[\w.-]+$/, "Write it as owner/name.")
      .optional(),
    sandbox: z.enum(["native", "embedded"]).optional(),
  })
  .refine(({ url, path }) => (url === undefined) !== (path === undefined), "Give either url or path.")
  .overwrite((settings) => ({
    ...settings,
    github: settings.github ?? githubUrl.exec(settings.url ?? "")?.[1],
  }));
export type RepositorySettings = z.infer<typeof RepositorySettings>;

export interface Limits {
  commandMs: number;
  memoryMb: number;
  /** What one command may write. */
  diskMb: number;
  /** What installations and idle copies may hold. */
  cacheMb: number;
}

/** Tiller's environment, with `.env`. */
export type Variables = Record<string, string | undefined>;
