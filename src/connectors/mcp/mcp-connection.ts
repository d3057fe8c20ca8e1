import { type Client, ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import type { Values } from "../../../schemas/json.js";
import { IntegerMarks } from "../../../schemas/json-text.js";
import type { Limits } from "../../../schemas/limits.js";
import type { McpServer, Proxies } from "../../../schemas/settings.js";
import { untilAborted } from "../../base/bounded/until-aborted.js";
import { abortedUnsent, ChainyardError, type ErrorDetails, messageOf } from "../../base/errors.js";
import { createRedactor, type Redactor } from "../http/redactor.js";
import { connect } from "./connect.js";
import { ConnectFailure, replyLost } from "./http-transport.js";
import { type McpTool, textOf, toMcpTool } from "./mcp-results.js";

const longestReason = 2000;
const notSent = { transient: true, undelivered: true };

type Session = Promise<Client>;

/** One configured server. Its calls share a session, which is opened again after it is lost. */
export class McpConnection {
  readonly #redactor: Redactor;
  readonly #marks = new IntegerMarks();
  readonly #closing = new AbortController();
  #session: Session | undefined;

  constructor(
    private readonly name: string,
    private readonly server: McpServer,
    private readonly limits: Limits,
    private readonly proxies: Proxies | undefined,
  ) {
    this.#redactor = createRedactor(Object.values("url" in server ? server.headers : server.env));
  }

  async listTools(signal: AbortSignal): Promise<McpTool[]> {
    const options = { signal, timeout: this.limits.outbound_ms, cacheMode: "refresh" } as const;
    const { tools } = await this.#request(signal, (client) => client.listTools(undefined, options));
    // Redaction changes only the text inside a value.
    return this.#redactor.value(this.#marks.unmark(structuredClone(tools.map(toMcpTool)))) as McpTool[];
  }

  async callTool(name: string, values: Values, signal: AbortSignal, traceparent?: string): Promise<unknown> {
    const options = { signal, timeout: this.limits.outbound_ms };
    // MCP carries the trace context in the message, so that it works over stdio too.
    const call = { name, arguments: this.#marks.mark(values), ...(traceparent && { _meta: { traceparent } }) };
    const result = await this.#request(signal, (client) => client.callTool(call, options));
    if (result.isError) throw this.#failure(`reports that "${name}" failed`, textOf(result), {});
    return this.#redactor.value(this.#marks.unmark(result.structuredContent) ?? textOf(result));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#session?.then(
      (client) => client.close(),
      () => {},
    );
  }

  async #request<T>(signal: AbortSignal, send: (client: Client) => Promise<T>, mayRenew = true): Promise<T> {
    signal.throwIfAborted();
    this.#session ??= this.#open();
    const session = this.#session;
    const client = await untilAborted(session, signal, abortedUnsent);
    try {
      return await send(client);
    } catch (error) {
      signal.throwIfAborted();
      const status = statusOf(error);
      // This is how a restarted server refuses a session that it no longer knows, before it looks at the call.
      const expired = (status === 404 || status === 400) && client.transport?.sessionId !== undefined;
      if (!expired || !mayRenew) throw this.#explain(error, status);
      this.#forget(session);
      // The session's other calls get the time to hear the same refusal.
      setTimeout(() => client.close().catch(() => {}), this.limits.outbound_ms).unref();
      return this.#request(signal, send, false);
    }
  }

  #open(): Session {
    const forget = () => this.#forget(session);
    const session: Session = this.#connect(forget).catch((error: unknown) => {
      forget();
      throw error;
    });
    return session;
  }

  async #connect(onclose: () => void): Promise<Client> {
    let lastWords = "";
    const overhear = (text: string) => {
      lastWords = this.#redactor.text(lastWords + text).slice(-longestReason);
    };
    try {
      const client = await connect(this.server, {
        proxies: this.proxies,
        limits: this.limits,
        marks: this.#marks,
        overhear,
        signal: this.#closing.signal,
      });
      client.onclose = onclose;
      return client;
    } catch (error) {
      throw this.#failure("cannot be reached", reasonOf(error), { ...notSent, cause: lastWords || undefined });
    }
  }

  #forget(session: Session): void {
    if (this.#session === session) this.#session = undefined;
  }

  #explain(error: unknown, status: number | undefined): ChainyardError {
    const reason = reasonOf(error);
    const code = error instanceof SdkError ? error.code : undefined;
    if (rootOf(error) instanceof ConnectFailure || code === SdkErrorCode.NotConnected) {
      return this.#failure("cannot be reached", reason, notSent);
    }
    if (status !== undefined && status >= 400 && status < 500) {
      return this.#failure(`refused the call with status ${status}`, reason, {
        transient: status === 429,
        undelivered: true,
      });
    }
    if (error instanceof ProtocolError && error.code !== replyLost) return this.#failure("gave an error", reason, {});
    const late = code === SdkErrorCode.RequestTimeout;
    return this.#failure("gave no reply", late ? "it took longer than limits.outbound_ms" : reason, {
      transient: true,
    });
  }

  #failure(what: string, reason: string, details: ErrorDetails): ChainyardError {
    const message = `The MCP server "${this.name}" ${what}: ${this.#redactor.text(reason).slice(0, longestReason)}`;
    return new ChainyardError("tool_failed", message, details);
  }
}

/** The SSE transport tells a refusal's status only in words. */
function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  const told =
    error instanceof ProtocolError ? undefined : /^Error POSTing to endpoint \(HTTP (\d+)\)/.exec(messageOf(error));
  return told ? Number(told[1]) : undefined;
}

function rootOf(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootOf(error.cause) : error;
}

/** A failure to start a program is told by its code alone, since its message holds the program's path. */
function reasonOf(error: unknown): string {
  const root = rootOf(error);
  return root instanceof Error && "syscall" in root && "code" in root ? String(root.code) : messageOf(root);
}
