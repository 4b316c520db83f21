import { setTimeout as sleep } from "node:timers/promises";
import { newQuickJSWASMModuleFromVariant } from "quickjs-emscripten-core";
import type { QuickJSContext, QuickJSHandle } from "quickjs-emscripten-core";
import type { HostCalls } from "./files.js";

export interface Script {
  runtime: string;
  code: string;
  calls: HostCalls;
  /** Called often, also while the script is in a loop. */
  heartbeat(): void;
}

/**
 * Runs a program in QuickJS until its event loop is empty, and returns its exit code. The engine has no
 * access to anything: the program's one way out is `hostCall`, which carries JSON to and from `calls`.
 * Handles are not freed, as each run has a WebAssembly instance of its own that is collected whole.
 */
export async function runScript(script: Script): Promise<number> {
  const engine = await newQuickJSWASMModuleFromVariant(import("@jitl/quickjs-wasmfile-release-sync"));
  const vm = engine.newContext();
  let exitCode: number | null = null;
  const calls: HostCalls = { ...script.calls, exit: (code) => (exitCode ??= Number(code) & 255) };
  vm.runtime.setMaxStackSize(256 * 1024);
  vm.runtime.setInterruptHandler(() => {
    script.heartbeat();
    return exitCode !== null;
  });
  const hostCall = (message: QuickJSHandle): QuickJSHandle =>
    vm.newString(exitCode === null ? answer(calls, vm.getString(message)) : "{}");
  vm.setProp(vm.global, "hostCall", vm.newFunction("hostCall", hostCall));

  try {
    const loop = vm.unwrapResult(vm.evalCode(`${script.runtime};eventLoop`, "sandbox-runtime"));
    const main = vm.evalCode(script.code, "sandbox-program", { type: "module" });
    callLoop(vm, loop, main.error ? "crash" : "start", main.error ?? main.value);
    // Bounded by the supervisor's time limit.
    while (exitCode === null) {
      vm.runtime.executePendingJobs().unwrap();
      const waitMs = callLoop(vm, loop, "turn");
      if (waitMs > 0) await sleep(Math.min(waitMs, 50));
      script.heartbeat();
    }
  } catch (error) {
    if (exitCode === null) throw error;
  }
  return exitCode;
}

function callLoop(
  vm: QuickJSContext,
  loop: QuickJSHandle,
  method: string,
  ...values: QuickJSHandle[]
): number {
  return vm.unwrapResult(vm.callMethod(loop, method, values)).consume((result) => vm.getNumber(result));
}

function answer(calls: HostCalls, message: string): string {
  try {
    const [name, ...values] = JSON.parse(message);
    return JSON.stringify({ value: Object.hasOwn(calls, name) ? calls[name]?.(...values) : undefined });
  } catch (error) {
    const { message: text, code } = error as NodeJS.ErrnoException;
    return JSON.stringify({ error: { message: text, code } });
  }
}
