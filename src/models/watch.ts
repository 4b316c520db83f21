import { sentence, type Text } from "../text/sentence.js";

export interface TimeLimits {
  idleMs: number;
  totalMs: number;
}

interface Expiry {
  key: "models.silent" | "models.slow";
  ms: number;
}

export interface Watch {
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Which limit ended the request, if one did. */
  expiry(model: string): { cause: Text; isSilence: boolean } | null;
  stop(): void;
}

/** Times one request. Silence is measured in bytes, since the SDKs hide the pings of a model that is thinking. */
export function watch({ idleMs, totalMs }: TimeLimits, caller: AbortSignal): Watch {
  const controller = new AbortController();
  let expiry: Expiry | null = null;
  const expire = (reason: Expiry): void => {
    expiry ??= reason;
    controller.abort();
  };
  const idle = setTimeout(() => expire({ key: "models.silent", ms: idleMs }), idleMs);
  const total = setTimeout(() => expire({ key: "models.slow", ms: totalMs }), totalMs);
  // Not AbortSignal.any: on Node 20 that leaks one entry for each call on a long-lived signal.
  const abort = (): void => controller.abort();
  caller.addEventListener("abort", abort);

  return {
    signal: controller.signal,
    expiry: (name) =>
      expiry && {
        cause: sentence(expiry.key, { name, seconds: expiry.ms / 1000 }),
        isSilence: expiry.key === "models.silent",
      },
    async fetch(input, init) {
      // Following a redirect would be a second request, and could carry the key to another host.
      const response = await fetch(input, { ...init, redirect: "manual" });
      const alive = new TransformStream<Uint8Array, Uint8Array>({
        transform(chunk, stream) {
          idle.refresh();
          stream.enqueue(chunk);
        },
      });
      return new Response(response.body?.pipeThrough(alive, { signal: controller.signal }), response);
    },
    stop() {
      clearTimeout(idle);
      clearTimeout(total);
      caller.removeEventListener("abort", abort);
    },
  };
}
