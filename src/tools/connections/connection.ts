import { sentence, type Text } from "../../text/sentence.js";
import type { Failure, ServerResult, ServerTool, Session } from "./session.js";
import { type ConnectionSettings, secretVariablesOf, withVariables } from "./settings.js";

type Variables = Record<string, string | undefined>;
export type Reply<T> = { ok: true; value: T } | { ok: false; cause: Text };

/** `unknown` is for a call that was sent and brought no result. */
export type Changed =
  { outcome: "succeeded" | "failed"; text: string } | { outcome: "failed" | "unknown"; cause: Text };

/** Anything shorter is no secret, and hiding it would only garble other words. */
const shortestSecret = 8;
const maxDetailLength = 500;

/** One MCP server. It is started when it is first needed, and again after it has died. */
export class Connection {
  readonly name: string;
  readonly #settings: ConnectionSettings;
  readonly #variables: Variables;
  #session: Promise<Reply<Session>> | null = null;
  #closed = false;

  constructor(name: string, settings: ConnectionSettings, variables: Variables) {
    this.name = name;
    this.#settings = settings;
    this.#variables = variables;
  }

  /** Only the operator's list counts. What a server says of its own tools grants nothing. */
  onlyReads(tool: string): boolean {
    return this.#settings.readOnly.includes(tool);
  }

  async tools(signal?: AbortSignal): Promise<Reply<ServerTool[]>> {
    const listed = await this.#list(signal);
    return listed.ok ? { ok: true, value: listed.value.tools } : listed;
  }

  async read(
    tool: ServerTool,
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<Reply<ServerResult>> {
    if (!this.onlyReads(tool.name)) throw new Error("Only a read-only tool is called without approval.");
    const opened = await this.#open();
    if (!opened.ok) return opened;
    try {
      const { text, isError } = await opened.value.call(tool, input, signal);
      return { ok: true, value: { text: this.hide(text), isError } };
    } catch (error) {
      signal.throwIfAborted();
      return { ok: false, cause: this.#causeOf(opened.value.failureOf(error), "brokeOff") };
    }
  }

  /** Sends an approved call at most once. It takes no signal, since a server may finish what it is told to drop. */
  async change(name: string, input: Record<string, unknown>): Promise<Changed> {
    // Listing first finds a server that has gone while the card waited, when it is still safe to try again.
    const listed = await this.#list();
    if (!listed.ok) return { outcome: "failed", cause: listed.cause };
    const { session, tools } = listed.value;
    const tool = tools.find((one) => one.name === name) ?? { name, description: "", inputSchema: {} };
    try {
      const { text, isError } = await session.call(tool, input);
      return { outcome: isError ? "failed" : "succeeded", text: this.hide(text) };
    } catch (error) {
      const failure = session.failureOf(error);
      return {
        outcome: failure.kind === "refused" ? "failed" : "unknown",
        cause: this.#causeOf(failure, "brokeOff"),
      };
    }
  }

  /** A server may repeat its own credentials, in an error or a dump of its settings. */
  hide(text: string): string {
    return secretVariablesOf(this.#settings, this.#variables)
      .map((name) => this.#variables[name] ?? "")
      .filter((secret) => secret.length >= shortestSecret)
      .reduce((rest, secret) => rest.replaceAll(secret, "[hidden]"), text);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const opened = await this.#session;
    if (opened?.ok) await opened.value.close();
  }

  /** Tries again on a new session if an old one fails, as when the server has restarted and forgotten it. */
  async #list(
    signal?: AbortSignal,
    mayRetry: boolean = this.#session !== null,
  ): Promise<Reply<{ session: Session; tools: ServerTool[] }>> {
    const opened = await this.#open();
    if (!opened.ok) return opened;
    const session = opened.value;
    try {
      return { ok: true, value: { session, tools: await session.tools(signal) } };
    } catch (error) {
      signal?.throwIfAborted();
      const failure = session.failureOf(error);
      session.retire();
      if (mayRetry && failure.kind !== "timedOut") return this.#list(signal, false);
      return { ok: false, cause: this.#causeOf(failure, "unreachable") };
    }
  }

  #causeOf({ kind, detail }: Failure, otherwise: "unreachable" | "brokeOff"): Text {
    const { name } = this;
    if (kind === "timedOut")
      return sentence("connections.timedOut", { name, seconds: this.#settings.timeoutSeconds });
    return sentence(`connections.${otherwise}`, {
      name,
      detail: this.hide(detail).slice(0, maxDetailLength),
    });
  }

  /** Callers that come at once share one attempt, and so one process. */
  async #open(): Promise<Reply<Session>> {
    const known = this.#session;
    const opened = await known;
    if (opened?.ok && opened.value.isOpen) return opened;
    if (this.#session === known || this.#session === null) this.#session = this.#connect();
    return this.#session;
  }

  async #connect(): Promise<Reply<Session>> {
    let session: Session | undefined;
    try {
      const { Session } = await import("./session.js");
      if (this.#closed) throw new Error("Tiller is stopping.");
      session = new Session(withVariables(this.name, this.#settings, this.#variables));
      await session.connect();
      return { ok: true, value: session };
    } catch (error) {
      const failure = session?.failureOf(error) ?? { kind: "brokeOff", detail: (error as Error).message };
      await session?.close();
      return { ok: false, cause: this.#causeOf(failure, "unreachable") };
    }
  }
}

export function openConnections(
  settings: Record<string, ConnectionSettings>,
  variables: Variables,
): Record<string, Connection> {
  return Object.fromEntries(
    Object.entries(settings).map(([name, one]) => [name, new Connection(name, one, variables)]),
  );
}
