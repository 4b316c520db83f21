/** What the stand-in keeps of one repository beside its git folder. It is plain JSON. */
export interface Records {
  nextId: number;
  pulls: Pull[];
  reviews: Review[];
  comments: Comment[];
  runs: Run[];
  protectedBranches: string[];
  /** Logins with write access. */
  writers: string[];
}

export interface Pull {
  number: number;
  title: string;
  body: string;
  author: string;
  head: string;
  base: string;
  draft: boolean;
  state: "open" | "closed" | "merged";
  /** Its commits are only under `refs/pull`, as a fork's are. */
  fork: boolean;
}

export interface Review {
  id: number;
  pull: number;
  author: string;
  body: string;
  commit: string;
  state: "PENDING" | "COMMENTED" | "APPROVED" | "CHANGES_REQUESTED";
}

export interface Comment {
  id: number;
  pull: number;
  author: string;
  body: string;
  /** Null in the pull request's conversation. */
  on: { path: string; line: number; review: number; replyTo: number | null } | null;
}

export interface Job {
  name: string;
  passed: boolean;
  log: string;
}

export interface Run {
  id: number;
  commit: string;
  jobs: (Job & { id: number })[];
  /** The slug of an app other than Actions, whose jobs show only as check runs. */
  app?: string | undefined;
}

export const newRecords = (): Records => ({
  nextId: 1001,
  pulls: [],
  reviews: [],
  comments: [],
  runs: [],
  protectedBranches: [],
  writers: ["teammate"],
});

/** An answer that is not a success, thrown from wherever it is found. */
export class Refusal extends Error {
  readonly status: number;
  readonly errors: unknown[] | undefined;
  readonly headers: Record<string, string>;

  constructor(
    status: number,
    message: string,
    more: { errors?: unknown[]; headers?: Record<string, string> } = {},
  ) {
    super(message);
    this.status = status;
    this.errors = more.errors;
    this.headers = more.headers ?? {};
  }
}

export function found<T>(value: T | null | undefined): T {
  if (value === null || value === undefined) throw new Refusal(404, "Not Found");
  return value;
}

export const invalid = (...errors: unknown[]): Refusal => new Refusal(422, "Validation Failed", { errors });
