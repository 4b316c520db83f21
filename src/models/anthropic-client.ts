import Anthropic, { type ClientOptions } from "@anthropic-ai/sdk";
import { commonOptions } from "./client-options.js";
import type { Endpoint, Wire } from "./protocol.js";

/** Import it when a call is made: the SDK is hundreds of files, and a team may never use it. */
export class AnthropicClient extends Anthropic {
  declare private _options: ClientOptions;

  constructor(endpoint: Endpoint, wire: Wire) {
    super({ ...commonOptions(endpoint, wire), authToken: null, webhookKey: null });
    this._options.defaultHeaders = wire.headers;
  }
}
