export interface TimeLimits {
  idleMs: number;
  totalMs: number;
}

export interface Watch {
  fetch: typeof fetch;
  signal: AbortSignal;
  /** Which limit ended the request, in words that follow the model's name. */
  expiry(): string | null;
  stop(): void;
}

const seconds = (ms: number): string => (ms === 1000 ? "1 second" : `${ms / 1000} seconds`);

/** Times one request. Silence is measured in bytes, since the SDKs hide the pings of a model that is thinking. */
export function watch({ idleMs, totalMs }: TimeLimits, caller: AbortSignal): Watch {
  const controller = new AbortController();
  let expiry: string | null = null;
  const expire = (reason: string): void => {
    expiry ??= reason;
    controller.abort();
  };
  const idle = setTimeout(expire, idleMs, `sent nothing for ${seconds(idleMs)}`);
  const total = setTimeout(expire, totalMs, `did not finish within ${seconds(totalMs)}`);
  // Not AbortSignal.any: on Node 20 that leaks one entry for each call on a long-lived signal.
  const abort = (): void => controller.abort();
  caller.addEventListener("abort", abort);

  return {
    signal: controller.signal,
    expiry: () => expiry,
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
