import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import {
  Client,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  StreamableHTTPClientTransport,
  type Tool,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/client/validators/ajv";
import { z } from "zod";
import { maxMessageBytes, tooLong } from "./bounded-lines.js";
import type { ConnectionSettings } from "./settings.js";

const maxPages = 50;
const maxCheckMs = 1000;
const keptErrorLength = 2000;

/** Looser than the protocol's own shape, with which one odd tool would fail the whole list. */
const ServerTool = z.object({
  name: z.string().regex(/^[\x21-\x7e]{1,128}$/),
  description: z.string().catch(""),
  inputSchema: z.record(z.string(), z.unknown()).catch({}),
});
export type ServerTool = z.infer<typeof ServerTool>;

const Page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() });

export interface ServerResult {
  text: string;
  isError: boolean;
}

/** Why a request brought no result. `refused` says that the server turned it down without acting on it. */
export interface Failure {
  kind: "timedOut" | "refused" | "brokeOff";
  detail: string;
}

/** One run of a stdio server, or one session with an HTTP one. It is never reopened. */
export class Session {
  readonly #client: Client;
  readonly #transport: Transport;
  readonly #timeout: number;
  /** The end of the server's standard error, and what the transport complained of. */
  #complaints = "";
  readonly #calls = new Set<Promise<unknown>>();
  isOpen = true;

  constructor({ command = "", args, env, cwd, url, headers, timeoutSeconds }: ConnectionSettings) {
    this.#timeout = timeoutSeconds * 1000;
    // Probing a stdio server for the newest protocol would start it twice.
    const options = url === undefined ? {} : { versionNegotiation: { mode: "auto" as const } };
    // A server that asks for more input would otherwise be sent the call again.
    this.#client = new Client(
      { name: "tiller", version: "1" },
      { ...options, inputRequired: { autoFulfill: false } },
    );
    this.#client.onclose = () => (this.isOpen = false);
    if (url !== undefined) {
      this.#transport = new StreamableHTTPClientTransport(new URL(url), {
        requestInit: { headers },
        fetch: boundedFetch,
      });
      return;
    }
    // The same file whether this module runs from src/ or from dist/.
    const parent = fileURLToPath(
      new URL("../../../dist/tools/connections/server-parent.js", import.meta.url),
    );
    // The client adds HOME, LOGNAME, PATH, SHELL, TERM and USER to `env`, and nothing else of Tiller's.
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [parent, command, ...args],
      env,
      cwd,
      stderr: "pipe",
      // The parent bounds each message, and the start of the next may come with one's end.
      maxBufferSize: 2 * maxMessageBytes,
    });
    const complain = (text: unknown): void => {
      this.#complaints = `${this.#complaints}${String(text)}`.slice(-keptErrorLength);
    };
    transport.stderr?.on("data", complain);
    this.#client.onerror = ({ message }) => complain(`${message}\n`);
    this.#transport = transport;
  }

  connect(): Promise<void> {
    return this.#client.connect(this.#transport, { timeout: this.#timeout });
  }

  async tools(signal?: AbortSignal): Promise<ServerTool[]> {
    const tools = new Map<string, ServerTool>();
    let cursor: string | undefined;
    for (let page = 0; page < maxPages && (page === 0 || cursor); page++) {
      const request = { method: "tools/list", params: cursor ? { cursor } : {} };
      const listed = await this.#client.request(request, Page, { timeout: this.#timeout, signal });
      for (const { data } of listed.tools.map((tool) => ServerTool.safeParse(tool)))
        if (data) tools.set(data.name, data);
      cursor = listed.nextCursor ?? undefined;
    }
    return [...tools.values()];
  }

  async call(tool: ServerTool, input: Record<string, unknown>, signal?: AbortSignal): Promise<ServerResult> {
    // Given the definition, the client never sends a call twice, and does not reject a result for its shape.
    const sent = this.#client.callTool(
      { name: tool.name, arguments: input },
      { timeout: this.#timeout, signal, toolDefinition: tool as Tool },
    );
    this.#calls.add(sent);
    const { content, structuredContent, isError } = await sent.finally(() => this.#calls.delete(sent));
    const texts = content.map((part) => {
      if (part.type === "text") return part.text;
      if (part.type === "resource_link") return `${part.name}: ${part.uri}`;
      return part.type === "resource" && "text" in part.resource
        ? part.resource.text
        : `[${part.type} left out]`;
    });
    const text =
      texts.join("\n") || (structuredContent === undefined ? "" : JSON.stringify(structuredContent));
    return { text: text.toWellFormed(), isError: isError === true };
  }

  failureOf(error: unknown): Failure {
    const { message, cause } = error instanceof Error ? error : new Error(String(error));
    if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
      return { kind: "timedOut", detail: message };
    const status = error instanceof SdkHttpError ? error.status : 0;
    const refused =
      (status >= 400 && status < 500 && status !== 408) ||
      (error instanceof ProtocolError &&
        [ProtocolErrorCode.InvalidParams, ProtocolErrorCode.MethodNotFound].includes(error.code));
    const lastWords = this.isOpen ? "" : this.#complaints.trim().split("\n").slice(-3).join(" ");
    const details = [
      status > 0 && `HTTP ${status}`,
      message,
      cause instanceof Error && cause.message,
      lastWords,
    ];
    return { kind: refused ? "refused" : "brokeOff", detail: details.filter(Boolean).join(": ") };
  }

  /** Takes no more work, and closes once the calls that other tasks have under way are over. */
  retire(): void {
    this.isOpen = false;
    void Promise.allSettled(this.#calls).then(() => this.close());
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.#client.close();
    await this.#transport.close();
  }
}

/** What is wrong with the input, by the tool's own schema. One that cannot be used leaves that to the server. */
export function inputProblem({ inputSchema }: ServerTool, input: unknown): string | null {
  try {
    const { $async: _, ...schema } = inputSchema;
    const validate = new AjvJsonSchemaValidator().getValidator(schema);
    const check = (): string | null => validate(input).errorMessage ?? null;
    // A server's pattern may backtrack for hours, and only this kind of time-out interrupts a regular expression.
    return runInNewContext("check()", { check }, { timeout: maxCheckMs }) as string | null;
  } catch {
    return null;
  }
}

async function boundedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init);
  let bytes = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes <= maxMessageBytes) controller.enqueue(chunk);
      else controller.error(new Error(tooLong));
    },
  });
  return response.body ? new Response(response.body.pipeThrough(limit), response) : response;
}
