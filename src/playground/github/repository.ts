import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import {
  type Comment,
  found,
  invalid,
  type Job,
  newRecords,
  type Pull,
  type Records,
  Refusal,
  type Review,
} from "./records.js";

export const gitEnvironment = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
};

interface NewReview {
  body: string;
  state: Review["state"];
  commit?: string | undefined;
  comments: { path: string; line: number; side?: string | undefined; body: string }[];
}

/** One repository and GitHub's rules for it. The API acts through this, and so do the people of tests and examples. */
export class HostedRepository {
  /** As `owner/name`. */
  readonly name: string;
  /** A bare repository. The records are kept in it, so they outlast a restart. */
  readonly gitFolder: string;
  readonly records: Records;
  readonly #file: string;

  constructor(name: string, gitFolder: string) {
    this.name = name;
    this.gitFolder = gitFolder;
    this.#file = join(gitFolder, "github.json");
    this.records = existsSync(this.#file) ? JSON.parse(readFileSync(this.#file, "utf8")) : newRecords();
  }

  save(): void {
    writeFileSync(`${this.#file}.new`, JSON.stringify(this.records));
    renameSync(`${this.#file}.new`, this.#file);
  }

  /** Null if git fails. */
  git(...args: string[]): string | null {
    const env = { ...gitEnvironment, GIT_DIR: this.gitFolder };
    const { status, stdout } = spawnSync("git", args, { env, encoding: "utf8", maxBuffer: 2 ** 26 });
    return status === 0 ? stdout.trimEnd() : null;
  }

  commitOf(name: string): string | null {
    return this.git("rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`);
  }

  branchHead(branch: string): string | null {
    return this.commitOf(`refs/heads/${branch}`);
  }

  pull(number: number): Pull {
    return found(this.records.pulls[number - 1]);
  }

  /** An open pull request's ref follows its branch. A closed one's stays where it was. */
  headOf({ number, head, state, fork }: Pull): string {
    const moved = state === "open" && !fork && this.branchHead(head);
    if (moved) this.git("update-ref", `refs/pull/${number}/head`, moved);
    return moved || found(this.commitOf(`refs/pull/${number}/head`));
  }

  diffOf(pull: Pull, commit: string = this.headOf(pull), path: string = "."): string {
    return this.git("diff", `refs/heads/${pull.base}...${commit}`, "--", `:(literal)${path}`) ?? "";
  }

  /** With `fork`, the head branch is taken out of the repository, and its commits stay under `refs/pull`. */
  open(proposal: Pick<Pull, "title" | "author" | "head" | "base"> & Partial<Pull>): Pull {
    const { pulls } = this.records;
    const { head, base } = proposal;
    const problem = (error: object): Refusal => invalid({ resource: "PullRequest", ...error });
    const commit = this.branchHead(head);
    if (!commit) throw problem({ code: "invalid", field: "head" });
    if (!this.branchHead(base)) throw problem({ code: "invalid", field: "base" });
    if (!this.git("rev-list", `refs/heads/${base}..${commit}`))
      throw problem({ code: "custom", message: `No commits between ${base} and ${head}` });
    if (pulls.some((pull) => pull.state === "open" && !pull.fork && pull.head === head && pull.base === base))
      throw problem({ code: "custom", message: `A pull request already exists for ${head}.` });
    const pull: Pull = {
      body: "",
      draft: false,
      fork: false,
      ...proposal,
      number: pulls.length + 1,
      state: "open",
    };
    pulls.push(pull);
    this.git("update-ref", `refs/pull/${pull.number}/head`, commit);
    if (pull.fork) this.git("update-ref", "-d", `refs/heads/${head}`);
    return pull;
  }

  close(number: number): void {
    this.headOf(this.pull(number));
    this.pull(number).state = "closed";
  }

  /** Squashes it onto its base, and deletes its branch. */
  merge(number: number): void {
    const pull = this.pull(number);
    const base = `refs/heads/${pull.base}`;
    const tree = this.git("merge-tree", "--write-tree", base, this.headOf(pull));
    if (pull.state !== "open" || tree === null) throw new Refusal(405, "Pull Request is not mergeable");
    const author = ["-c", "user.name=GitHub", "-c", "user.email=github@example.invalid"];
    this.git(
      "update-ref",
      base,
      found(this.git(...author, "commit-tree", tree, "-p", base, "-m", pull.title)),
    );
    if (!pull.fork) this.git("update-ref", "-d", `refs/heads/${pull.head}`);
    pull.state = "merged";
  }

  /** One comment outside the diff's hunks refuses the whole review. */
  review(number: number, author: string, { body, state, commit, comments }: NewReview): Review {
    const pull = this.pull(number);
    const at = commit === undefined ? this.headOf(pull) : this.commitOf(commit);
    if (!at || this.git("merge-base", "--is-ancestor", at, this.headOf(pull)) === null)
      throw invalid("The commitOID is not part of the pull request");
    if (author === pull.author && (state === "APPROVED" || state === "CHANGES_REQUESTED"))
      throw invalid("Can not approve or request changes on your own pull request");
    for (const { path, line, side } of comments) {
      const hunks = [
        ...this.diffOf(pull, at, path).matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm),
      ];
      if (hunks.length === 0) throw invalid("Path could not be resolved");
      const inHunk = hunks.some((hunk) => {
        const [first, count = "1"] = side === "LEFT" ? hunk.slice(1, 3) : hunk.slice(3, 5);
        return line >= Number(first) && line < Number(first) + Number(count);
      });
      if (!inHunk) throw invalid("Line could not be resolved");
    }
    const review = { id: this.records.nextId++, pull: number, author, body, commit: at, state };
    this.records.reviews.push(review);
    for (const { path, line, body: words } of comments)
      this.#add(number, author, words, { path, line, review: review.id, replyTo: null });
    return review;
  }

  comment(number: number, author: string, body: string): Comment {
    return this.#add(this.pull(number).number, author, body, null);
  }

  reply(number: number, author: string, to: number, body: string): Comment {
    const on = found(this.records.comments.find(({ id, pull }) => id === to && pull === number)?.on);
    if (on.replyTo !== null) throw invalid("Replies to replies are not supported");
    const { id } = this.review(number, author, { body: "", state: "COMMENTED", comments: [] });
    return this.#add(number, author, body, { ...on, review: id, replyTo: to });
  }

  /** Records a finished run of the repository's one workflow. */
  addRun(commit: string, jobs: Job[], app?: string): void {
    const { records } = this;
    records.runs.push({
      id: records.nextId++,
      commit,
      app,
      jobs: jobs.map((job) => ({ ...job, id: records.nextId++ })),
    });
  }

  #add(pull: number, author: string, body: string, on: Comment["on"]): Comment {
    const comment = { id: this.records.nextId++, pull, author, body, on };
    this.records.comments.push(comment);
    return comment;
  }
}
