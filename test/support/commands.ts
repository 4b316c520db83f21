import { expect, onTestFinished } from "vitest";
import { startRedis } from "./redis.js";
import { example, runTiller, type startTiller } from "./tiller.js";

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
  await thread.card("choose:assume");
  thread.say(answer!);
  for (const button of ["choose:approve", "choose:approve", "choose:accept"]) await thread.click(button);
  await thread.ended();
  return thread;
}
