import { host } from "./host.js";
import { describeError, eventLoop, timers } from "./loop.js";

type Body = (context: object, done: (error?: unknown) => void) => unknown;
type HookName = "before" | "after" | "beforeEach" | "afterEach";
type Options = { skip?: unknown; todo?: unknown; timeout?: number };

interface Test {
  name: string;
  options: Options;
  /** Null for a suite, whose body has run by the time that its tests do. */
  body: Body | null;
  parent: Test | null;
  children: Test[];
  hooks: Record<HookName, Body[]>;
  /** What an async `describe` is still doing. */
  declared?: Promise<unknown>;
}

function newTest(parent: Test | null, name: string, options: Options, body: Body | null): Test {
  const test = {
    name,
    options,
    body,
    parent,
    children: [],
    hooks: { before: [], after: [], beforeEach: [], afterEach: [] },
  };
  parent?.children.push(test);
  return test;
}

const root = newTest(null, "", {}, null);
let declaring = root;
/** Fails the innermost body that is being waited for. */
const waiting: ((error: Error) => void)[] = [];

function print(depth: number, text: string): void {
  host("stdout", `${text.replace(/^/gm, "    ".repeat(depth))}\n`);
}

function invoke(body: Body, context: object, timeoutMs?: number): Promise<unknown> {
  return new Promise((resolve, reject) => {
    waiting.push(reject);
    if (timeoutMs)
      timers
        .setTimeout(() => reject(new Error(`The test timed out after ${timeoutMs} ms.`)), timeoutMs)
        .unref();
    const result = body(context, (error) => (error ? reject(error) : resolve(null)));
    Promise.resolve(result).then(body.length < 2 ? resolve : null, reject);
  }).finally(() => waiting.pop());
}

function lineage(test: Test | null): Test[] {
  return test ? [...lineage(test.parent), test] : [];
}

/** Runs a test or suite, prints its children and their plan, and returns what went wrong. */
async function execute(test: Test, depth: number): Promise<unknown[]> {
  const errors: unknown[] = [];
  let [ran, failed] = [0, 0];
  let queue = Promise.resolve();
  const attempt = async (bodies: Body[], timeoutMs?: number): Promise<void> => {
    for (const body of bodies)
      await invoke(body, context, timeoutMs).catch((error: unknown) => errors.push(error));
  };
  const runChildren = async (): Promise<void> => {
    await attempt(test.hooks.before.splice(0));
    for (let child = test.children[ran]; child && errors.length === 0; child = test.children[ran]) {
      if (!(await report(child, ++ran, depth))) failed += 1;
    }
  };
  const context = {
    name: test.name,
    ...hookFunctions(() => test),
    skip: () => (test.options.skip = true),
    todo: () => (test.options.todo = true),
    diagnostic: (text: string) => print(depth, text.replace(/^/gm, "# ")),
    test(...values: unknown[]): Promise<void> {
      const { name, options, body } = parse(values);
      newTest(test, name, options, body);
      return (queue = queue.then(runChildren));
    },
  };

  const around = test.body ? lineage(test.parent) : [];
  await attempt([() => test.declared, ...around.flatMap((suite) => suite.hooks.beforeEach)]);
  if (test.body && errors.length === 0) await attempt([test.body], test.options.timeout);
  await queue.then(runChildren);
  await attempt([...around.toReversed().flatMap((suite) => suite.hooks.afterEach), ...test.hooks.after]);
  if (ran > 0 || test === root) print(depth, `1..${ran}`);
  return failed > 0 ? [...errors, `${failed} of ${ran} failed`] : errors;
}

async function report(test: Test, number: number, depth: number): Promise<boolean> {
  const name = test.name.replace(/[\\#]/g, "\\$&").replace(/\s+/g, " ");
  print(depth, `# Subtest: ${name}`);
  const errors = test.options.skip ? [] : await execute(test, depth + 1);
  const directive = test.options.skip ? " # SKIP" : test.options.todo ? " # TODO" : "";
  print(depth, `${errors.length > 0 ? "not ok" : "ok"} ${number} - ${name}${directive}`);
  const details = [
    ...(test.body ? [] : ["  type: suite"]),
    ...(errors.length > 0
      ? ["  error: |-", errors.map(describeError).join("").trim().replace(/^/gm, "    ")]
      : []),
  ];
  if (details.length > 0) print(depth, ["  ---", ...details, "  ..."].join("\n"));
  return errors.length === 0 || directive !== "";
}

function parse(values: unknown[]): { name: string; options: Options; body: Body } {
  const body = values.find((value): value is Body => typeof value === "function");
  const name = values.find((value) => typeof value === "string") ?? (body?.name || "<anonymous>");
  return {
    name,
    options: { ...values.find((value) => typeof value === "object") },
    body: body ?? (() => null),
  };
}

function hookFunctions(owner: () => Test): Record<string, (body: Body) => void> {
  const names: HookName[] = ["before", "after", "beforeEach", "afterEach"];
  return Object.fromEntries(names.map((name) => [name, (body: Body) => void owner().hooks[name].push(body)]));
}

/** Tests start once the file has run to its end, and so has declared them all. */
async function runAll(): Promise<void> {
  eventLoop.onIdle = () => {
    waiting.at(-1)?.(new Error("The test waits for a promise that nothing is left to settle."));
    return waiting.length > 0;
  };
  print(0, "TAP version 13");
  const errors = await execute(root, 0);
  for (const error of errors) host("stderr", describeError(error));
  if (errors.length > 0) process.exitCode = 1;
}

function declarer(isSuite: boolean): object {
  const declare =
    (marks: Options) =>
    (...values: unknown[]) => {
      const { name, options, body } = parse(values);
      const parent = declaring;
      const test = newTest(parent, name, { ...options, ...marks }, isSuite ? null : body);
      eventLoop.onLoaded = runAll;
      if (!isSuite || test.options.skip) return;
      declaring = test;
      test.declared = new Promise((resolve) => resolve(body({ name }, () => null)));
      declaring = parent;
    };
  return Object.assign(declare({}), {
    skip: declare({ skip: true }),
    todo: declare({ todo: true }),
    only: declare({}),
  });
}

const [test, describe] = [declarer(false), declarer(true)];

/** The part of `node:test` that most tests use. It prints TAP. */
export const testModule = Object.assign(
  test,
  { test, it: test, describe, suite: describe },
  hookFunctions(() => declaring),
);
