import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, type TestContext } from "vitest";
import type { Entries } from "../../src/playground/slack/entries.js";
import type { Saying } from "../../src/playground/slack/local-slack.js";
import { textOf } from "../../src/playground/slack/reading.js";
import type { VendorCall } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { nodeAndGitOnly, startTiller, threadOf, unpaced, until } from "../support/tiller.js";
import { type Call, faultless, type Script } from "./scripted-model.js";

interface Settings {
  config?: object;
  env?: (vendorUrl: string) => Record<string, string>;
  /** The only key that the vendor accepts. */
  apiKey?: string;
}

type Tiller = Awaited<ReturnType<typeof startTiller>>;

/**
 * One Tiller and one scripted vendor for a suite. Each task has a channel, a requester and a script
 * of its own, so the tests can run side by side. It has the native sandbox only with repositories or actions.
 */
export function team({ config = {}, env, apiKey }: Settings = {}) {
  const jobs: { script: Script; calls: Call[] }[] = [];
  const cleanUps: (() => void | Promise<void>)[] = [];
  let tiller: Tiller;

  async function answer(sent: VendorCall) {
    const { script, calls } = jobs[Number(/(?:for floor|楼层) (\d+)/.exec(sent.prompt)![1]) - 1]!;
    const label = sent.label!;
    const call = { ...sent, ...label, nth: calls.filter(({ role }) => role === label.role).length + 1 };
    calls.push(call);
    return (await script[call.role]?.(call)) ?? faultless(call);
  }

  beforeAll(async () => {
    const vendor = await startVendorServer({ answer, apiKey, record: false });
    cleanUps.push(() => vendor.close());
    const atEnd = (cleanUp: (typeof cleanUps)[number]) => void cleanUps.unshift(cleanUp);
    const runsCommands = "repositories" in config || "actions" in config;
    const settings = {
      ...unpaced,
      ...(!runsCommands && { PATH: nodeAndGitOnly(atEnd) }),
      ...env?.(vendor.url),
    };
    tiller = await startTiller({ vendor: vendor.url, config, env: settings, atEnd });
  });
  afterAll(async () => {
    for (const cleanUp of cleanUps) await cleanUp();
  });

  /** Starts a task by the slash command, or by a mention under the messages `before`. */
  async function ask(
    context: TestContext,
    script: Script = {},
    before: Saying[] = [],
    words = (floor: number) => `Write the desk rules for floor ${floor}.`,
  ) {
    const { slack } = tiller;
    const calls: Call[] = [];
    const floor = jobs.push({ script, calls });
    const user = slack.addPerson(`Requester ${floor}`);
    const channel = slack.addChannel(`floor-${floor}`, {
      members: [user, slack.people.teammate, slack.botUserId],
    });
    const request = words(floor);
    const [first, ...replies] = before;
    const thread = first
      ? threadOf(slack, slack.say({ user, channel, ...first }))
      : await tiller.command(request, { user, channel });
    for (const reply of replies) slack.say({ user, thread: thread.root, ...reply });
    if (first) thread.say(`@Tiller ${request}`, user);
    context.onTestFinished(() => keep(context.task.name, thread.text(), calls));
    return taskOf(tiller, thread, { user, channel, calls });
  }
  return { ask, tiller: () => tiller };
}

function taskOf(
  { slack }: Tiller,
  thread: ReturnType<typeof threadOf>,
  { user, channel, calls }: { user: string; channel: string; calls: Call[] },
) {
  const modal = () => until(() => (expect(slack.modal(user)).toBeDefined(), slack.modal(user)!));
  const submit = async (entries: Entries = {}) => (await slack.submit(entries, { user })).errors;
  const task = {
    ...thread,
    slack,
    user,
    channel,
    modal,
    submit,
    /** What the vendor received, for these roles or for all. */
    calls: (...roles: string[]) => calls.filter(({ role }) => roles.length === 0 || roles.includes(role)),
    called: (role: string, times = 1) =>
      until(() => expect(task.calls(role).length).toBeGreaterThanOrEqual(times)),
    click: (button: string, by = user) => thread.click(button, by),
    say: (words: string, by = user) => thread.say(words, by),
    /** The text of the newest card that waits with this button. */
    read: async (button: string) => textOf(await thread.card(button)),
    /** Clicks a button that opens a modal, and fills it in. */
    async fill(button: string, entries: Entries) {
      await task.click(button);
      await modal();
      expect(await submit(entries)).toEqual({});
    },
    async accept() {
      await task.click("choose:accept");
      await thread.ended();
    },
    toldPrivately: (expected: RegExp, who = user) =>
      until(() => {
        const here = slack.ephemerals(who).filter((message) => message.channel === channel);
        expect(here.map(textOf).join("\n")).toMatch(expected);
      }),
  };
  return task;
}

/** With JOURNEY_TRANSCRIPTS naming a folder, each thread and its prompts are left there to be read. */
function keep(name: string, thread: string, calls: Call[]) {
  const folder = process.env.JOURNEY_TRANSCRIPTS;
  if (!folder) return;
  const path = join(folder, name.replaceAll(/\W+/g, "-").slice(0, 60));
  const prompts = calls.map(({ label, prompt }) => `===== ${JSON.stringify(label)}\n${prompt}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${path}.thread.txt`, `${thread}\n`);
  writeFileSync(`${path}.prompts.txt`, prompts.join("\n"));
}
