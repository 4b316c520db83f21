import OpenAI from "openai";
import { commonOptions } from "./client-options.js";
import type { Endpoint, Wire } from "./protocol.js";

/** Import it when a call is made: the SDK is hundreds of files, and a team may never use it. */
export class OpenAiClient extends OpenAI {
  constructor(endpoint: Endpoint, wire: Wire) {
    super({
      ...commonOptions(endpoint, wire),
      adminAPIKey: null,
      organization: null,
      project: null,
      webhookSecret: null,
    });
    this._options.defaultHeaders = wire.headers;
  }
}
