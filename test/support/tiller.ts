import { spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { loadExamples, startPlayback } from "../../src/playground/playback.js";
import type { LocalSlackOptions } from "../../src/playground/slack/options.js";
import { buttonsOf, textOf } from "../../src/playground/slack/reading.js";
import { type LocalSlack, startLocalSlack } from "../../src/playground/slack/server.js";
import type { Message } from "../../src/playground/slack/shapes.js";
import { actionsOf, type CardKind, findButton, kindOf, press } from "./cards.js";
import { onPath } from "./needs.js";
import { temporaryFolder } from "./store.js";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));
export const builtProgram = join(projectRoot, "dist/cli/main.js");

export function example(name: string) {
  return loadExamples(join(projectRoot, "examples")).find((candidate) => candidate.name === name)!;
}

/** The settings that point Tiller at a vendor stand-in, over each of the three protocols. */
export const protocols = {
  messages: (url: string) => ({ ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: url }),
  responses: (url: string) => ({ OPENAI_API_KEY: "dummy", OPENAI_BASE_URL: `${url}/v1` }),
  chat: (url: string) => ({ TILLER_MODEL: "compatible:local", OPENAI_BASE_URL: `${url}/v1` }),
};

/** Repeats assertions until they hold. Unlike `expect.poll`, it works in hooks and in concurrent tests. */
export const until = <T>(assertions: () => T) => vi.waitFor(assertions, { timeout: 60_000, interval: 25 });

/** Registers what to do at the end: of the test, unless several tests share one Tiller. */
type AtEnd = (cleanUp: () => void | Promise<void>) => void;

/** Many cards in one channel would otherwise wait for Slack's rate limits, which most tests are not about. */
export const unpaced = { TILLER_SLACK_RATE_SCALE: "100" };

/** A PATH on which the native sandbox cannot be found. Tiller then starts without the second that trying it takes. */
export function nodeAndGitOnly(atEnd?: AtEnd) {
  const folder = temporaryFolder(atEnd);
  symlinkSync(process.execPath, join(folder, "node"));
  symlinkSync(onPath("git")!, join(folder, "git"));
  return folder;
}

/** The built program as a process of its own, with no settings but those given. It is killed when the test ends. */
export function runTiller(
  args: string[],
  env: Record<string, string>,
  cwd: string,
  program = builtProgram,
  atEnd: AtEnd = onTestFinished,
) {
  const child = spawn(process.execPath, [program, ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: process.env.HOME, ...env },
  });
  const seen = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (seen.stdout += chunk));
  child.stderr.on("data", (chunk) => (seen.stderr += chunk));
  const exited = once(child, "close").then(([code]) => code as number | null);
  const kill = (signal: NodeJS.Signals = "SIGKILL") => (child.kill(signal), exited);
  atEnd(async () => {
    await kill();
  });
  return {
    pid: child.pid,
    seen,
    exited,
    kill,
    /** Resolves with the match once it has been printed, and fails if the program ends first. */
    async printed(pattern: RegExp) {
      const match = () => pattern.exec(seen.stdout + seen.stderr);
      await until(() => expect(match() !== null || child.exitCode !== null).toBe(true));
      expect(seen.stdout + seen.stderr).toMatch(pattern);
      return match()!;
    },
  };
}

interface Options {
  /** The vendor stand-in's address. Playback by default. */
  vendor?: string;
  protocol?: keyof typeof protocols;
  env?: Record<string, string>;
  config?: object;
  slack?: LocalSlackOptions;
  program?: string;
  atEnd?: AtEnd;
}

/** `tiller start` on a local Slack, in a folder of its own. */
export async function startTiller(options: Options = {}) {
  const { atEnd = onTestFinished } = options;
  const folder = temporaryFolder(atEnd);
  const slack = await startLocalSlack(options.slack);
  atEnd(() => slack.close());
  const vendor = options.vendor ?? (await playbackUrl());
  if (options.config) writeFileSync(join(folder, "tiller.yml"), stringify(options.config));
  const env = { ...slack.env, ...protocols[options.protocol ?? "messages"](vendor), ...options.env };
  const launch = async () => {
    const started = runTiller(["start"], env, folder, options.program, atEnd);
    await started.printed(/connected to Slack/);
    return started;
  };
  const tiller = {
    slack,
    folder,
    env,
    process: await launch(),
    /** `kill -9`, and start again. */
    async crash() {
      await tiller.process.kill();
      tiller.process = await launch();
    },
    /** Types the slash command, and gives the thread that it opens. */
    async command(text: string, by: { user?: string; channel?: string } = {}) {
      const before = slack.messages(by.channel).length;
      await slack.command({ text, ...by });
      await until(() => expect(slack.messages(by.channel).length).toBeGreaterThan(before));
      return threadOf(slack, slack.messages(by.channel)[before]!);
    },
  };
  return tiller;
}

async function playbackUrl() {
  const playback = await startPlayback({ examples: loadExamples(join(projectRoot, "examples")) });
  onTestFinished(() => playback.close());
  return playback.url;
}

/** A task's thread, as the people in it use it. Each wait shows the whole thread if it fails. */
export function threadOf(slack: LocalSlack, root: Message) {
  const messages = () => slack.thread(root);
  const text = () =>
    messages()
      .map((message) => [textOf(message), ...buttonsOf(message).map((label) => `[${label}]`)].join("\n"))
      .join("\n\n");
  /** Waits until `find` gives something. */
  const found = <T>(wanted: string | RegExp, find: () => T | undefined) =>
    until(() => {
      const one = find();
      if (one === undefined) throw new Error(`The thread has no ${wanted}. It reads:\n\n${text()}`);
      return one;
    });
  const used = new Set<string>();
  const thread = {
    root,
    messages,
    text,
    /** The newest card with this button, once it is one that has not been clicked through `click` yet. */
    card: (button: string) =>
      found(button, () => {
        const card = messages().findLast((message) => findButton(message, button));
        const reusable = card?.ts === root.ts || button.startsWith("task:");
        return reusable || !used.has(`${card?.ts} ${button}`) ? card : undefined;
      }),
    /** The first, or the nth, card of this kind, open or settled. */
    posted: (kind: CardKind, nth = 1) =>
      found(`${kind} card number ${nth}`, () => messages().filter((one) => kindOf(one) === kind)[nth - 1]),
    async click(button: string, user?: string) {
      const card = await thread.card(button);
      used.add(`${card.ts} ${button}`);
      await press(slack, card, button, { user });
      return card;
    },
    /** The status card has buttons for as long as its task lasts. */
    ended: () => until(() => expect(messages().flatMap(actionsOf)).toEqual([])),
    /** For what people and models wrote. Tiller's own wording is tested with the cards. */
    async shows(expected: RegExp) {
      await until(() => expect(text()).toMatch(expected));
    },
    say: (words: string, user?: string) => slack.say({ thread: root, text: words, user }),
    /** The text of the newest upload in this thread whose name matches. */
    async file(name: RegExp) {
      const find = () =>
        messages()
          .flatMap(({ files = [] }) => files)
          .findLast((file) => name.test(file.name ?? ""));
      return slack.contentOf(await found(name, find)).toString();
    },
  };
  return thread;
}
