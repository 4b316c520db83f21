import { expect, onTestFinished } from "vitest";
import { buttonsOf } from "../../src/playground/slack/reading.js";
import { startRedis } from "./redis.js";
import { example, runTiller, type startTiller, until } from "./tiller.js";

export type Tiller = Awaited<ReturnType<typeof startTiller>>;

/** Runs one command of the built program to its end. */
export async function run(args: string[], env: Record<string, string>, folder: string) {
  const { exited, seen } = runTiller(args, env, folder);
  return { code: await exited, ...seen };
}

/** What a start that was refused looks like: one line, no stack, and nothing else. */
export const refusal = (pattern: RegExp) => ({
  code: 1,
  stdout: "",
  stderr: expect.toSatisfy((text: string) => /^.+\n$/.test(text) && pattern.test(text), String(pattern)),
});

export async function redisForTest(settings?: string[]) {
  const redis = await startRedis(settings);
  onTestFinished(() => redis.stop());
  return redis;
}

export async function portOf(process: Tiller["process"]) {
  return (await process.printed(/"port":(\d+)/))[1]!;
}

/** Carries the leave-policy example from the command to its acceptance. */
export async function acceptLeavePolicy(tiller: Pick<Tiller, "command">) {
  const { request, answer } = example("leave-policy");
  const thread = await tiller.command(request);
  await thread.card("Use your assumptions");
  thread.say(answer!);
  for (const label of ["Approve", "Approve", "Accept"]) await thread.click(label);
  await until(() => expect(thread.messages().flatMap(buttonsOf)).toEqual([]));
  return thread;
}
