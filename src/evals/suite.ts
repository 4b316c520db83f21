import { z } from "zod";
import { isPlainPath } from "../workspace/paths.js";

const text = z.string().trim().min(1);

/** A task's `task.yml`. */
export const Script = z
  .strictObject({
    result: z.enum(["code", "document"]),
    request: text.max(10_000),
    /** The files that the request asks for. */
    outputs: z.array(text.refine(isPlainPath, "Give a plain relative path.")).min(1),
    /** What the requester knows and left out. Whoever asks a question is told all of it. */
    answers: text.max(2500).optional(),
    /** The change that the requester asks for on seeing the first result. */
    late: text.max(2500).optional(),
    /** For people who read the suite. No role sees it. */
    trap: z.string().default(""),
  })
  .refine(({ request, outputs }) => outputs.every((path) => request.includes(path)), {
    // The single agent's step is given these paths, but in the other arms the navigator sees only the request.
    path: ["outputs"],
    error: "Name each of these paths in the request, so that every arm knows where to write.",
  });

/** Contents by path. */
export type Files = Map<string, Buffer>;

export type SuiteTask = z.infer<typeof Script> & {
  name: string;
  /** Empty for a task that starts from an empty folder. */
  repository: Files;
  attachments: Files;
  /** A `node:test` module. It is in no tree that a role works on. */
  checks: Buffer;
  /** Two answers, each laid over the repository, that the checks must tell apart. */
  reference: Files;
  wrong: Files;
};
