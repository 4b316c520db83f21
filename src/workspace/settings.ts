import { z } from "zod";

const githubUrl = /^(?:https:\/\/|ssh:\/\/git@|git@)github\.com[/:]([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/i;
const urlWithSecret = /^https?:\/\/[^/]*@|^[a-z+]+:\/\/[^/@]*:[^/@]*@/i;
const text = z.string().trim().min(1);

/** One entry of `repositories` in tiller.yml. */
export const RepositorySettings = z
  .strictObject({
    url: text
      .refine((url) => !urlWithSecret.test(url), "Take the credentials out of the URL, and set GITHUB_TOKEN.")
      .optional(),
    path: text.optional(),
    /** The remote's default branch if left out. */
    base: z
      .string()
      .regex(/^[^\s~^:?*[\\-][^\s~^:?*[\\]*$/, "Give the name of a branch, such as main.")
      .optional(),
    setup: text.optional(),
    setupHosts: z.array(text).default([]),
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
}
