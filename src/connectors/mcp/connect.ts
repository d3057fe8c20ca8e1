import { createRequire } from "node:module";
import { Client, SdkHttpError, type Transport } from "@modelcontextprotocol/client";
import type { IntegerMarks } from "../../../schemas/json-text.js";
import type { Limits } from "../../../schemas/limits.js";
import type { McpServer, Proxies } from "../../../schemas/settings.js";
import { proxyFor } from "../http/proxy.js";
import { validatorOfMarked } from "./exact-integers.js";
import { HttpTransport, openLink } from "./http-transport.js";
import { SseTransport } from "./sse-transport.js";
import { StdioTransport } from "./stdio-transport.js";

export interface ConnectOptions {
  limits: Limits;
  proxies: Proxies | undefined;
  marks: IntegerMarks;
  /** Is given what a program writes to its standard error. */
  overhear(text: string): void;
  signal: AbortSignal;
}

/** How a server that speaks only HTTP+SSE answers a POST to its stream's URL. */
const olderServerStatuses = [400, 404, 405];

/** Starts or reaches a server, by whichever transport it speaks, and shakes hands. */
export async function connect(server: McpServer, options: ConnectOptions): Promise<Client> {
  const { limits, marks, overhear } = options;
  if ("argv" in server) {
    const [command, ...args] = server.argv;
    const program = { command, args, env: server.env, stderr: "pipe", maxBufferSize: limits.response_bytes } as const;
    const transport = new StdioTransport(program, marks);
    transport.stderr?.on("data", (chunk) => overhear(String(chunk)));
    // Asking for the protocol's version would start the program twice.
    return shakeHands(transport, "legacy", options);
  }
  const { url, headers } = server;
  const proxy = proxyFor(new URL(url), options.proxies);
  const link = (bounded: "response" | "event") => openLink(headers, marks, limits.response_bytes, bounded, proxy);
  try {
    return await shakeHands(new HttpTransport(url, link("response")), "auto", options);
  } catch (error) {
    if (!(error instanceof SdkHttpError && olderServerStatuses.includes(error.status))) throw error;
    const transport = new SseTransport(url, link("event"), limits.outbound_ms);
    return shakeHands(transport, "legacy", options).catch(() => Promise.reject(error));
  }
}

async function shakeHands(
  transport: Transport,
  mode: "auto" | "legacy",
  { limits, marks, signal }: ConnectOptions,
): Promise<Client> {
  const { version } = createRequire(import.meta.url)("#package.json");
  const client = new Client(
    { name: "chainyard", version },
    { versionNegotiation: { mode }, jsonSchemaValidator: validatorOfMarked(marks) },
  );
  const hangUp = () => void transport.close().catch(() => {});
  signal.throwIfAborted();
  signal.addEventListener("abort", hangUp);
  try {
    await client.connect(transport, { timeout: limits.outbound_ms });
    return client;
  } catch (error) {
    hangUp();
    throw error;
  } finally {
    signal.removeEventListener("abort", hangUp);
  }
}
