import { subscribe } from "node:diagnostics_channel";
import type { ServerResponse } from "node:http";
import { finished } from "node:stream";
import type { CallLabel } from "../../src/models/model.js";
import type { RecordedRequest, VendorAnswer } from "../../src/playground/vendors/call.js";
import { startVendorServer } from "../../src/playground/vendors/server.js";
import { scriptedAnswer } from "./script.js";

/** A request as the vendor saw it. */
export interface ModelCall extends CallLabel {
  /** The key of the replica that made it. */
  caller: string;
  atMs: number;
  request: RecordedRequest;
  /** The caller has had its answer, or has hung up. */
  over: boolean;
}

/** The vendor's records do not say when a caller hung up, and Node's own channel does. */
const responses = new WeakMap<object, ServerResponse>();
subscribe("http.server.request.start", (message) => {
  const { response } = message as { response: ServerResponse };
  responses.set(response.req.headers, response);
});

/** The strict vendor stand-in, answering from the script. */
export async function startVendor() {
  const calls: ModelCall[] = [];
  const hooks = {
    /** May delay, replace or hold back the scripted answer. */
    onCall: (_call: ModelCall, answer: VendorAnswer): VendorAnswer | Promise<VendorAnswer> => answer,
  };
  const server = await startVendorServer({
    answer(asked) {
      const request = server.requests.findLast(({ call }) => call === asked)!;
      const caller = String(request.headers["x-api-key"] ?? request.headers.authorization).replace(
        "Bearer ",
        "",
      );
      const call: ModelCall = { ...asked.label!, caller, atMs: Date.now(), request, over: false };
      calls.push(call);
      finished(responses.get(request.headers)!, () => (call.over = true));
      return hooks.onCall(call, scriptedAnswer(asked));
    },
  });

  /** Resolves with the next call that matches, which is not answered until it is released. */
  function holdNext(matches: (call: ModelCall) => boolean) {
    const before = hooks.onCall;
    return new Promise<{ call: ModelCall; release: () => void }>((held) => {
      hooks.onCall = (call, answer) => {
        if (!matches(call)) return before(call, answer);
        hooks.onCall = before;
        return new Promise((give) => held({ call, release: () => give(answer) }));
      };
    });
  }
  return Object.assign(hooks, { calls, holdNext, url: server.url, close: () => server.close() });
}
