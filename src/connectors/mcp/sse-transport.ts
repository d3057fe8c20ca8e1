import { SSEClientTransport, SseError } from "@modelcontextprotocol/client";
import type { HttpLink } from "./http-transport.js";

/** HTTP+SSE, which servers of the 2024 protocol speak. The session ends with its stream, since the replies come on that. */
export class SseTransport extends SSEClientTransport {
  constructor(
    url: string,
    private readonly link: HttpLink,
    private readonly timeoutMs: number,
  ) {
    super(new URL(url), link.options);
  }

  override async start(): Promise<void> {
    // The SDK would wait for ever for a stream that names no endpoint.
    const timer = setTimeout(() => this.link.close(), this.timeoutMs);
    await super.start().finally(() => clearTimeout(timer));
    const { onerror } = this;
    this.onerror = (error) => {
      onerror?.(error);
      if (error instanceof SseError) void this.close();
    };
  }

  override async close(): Promise<void> {
    await super.close();
    await this.link.close();
  }
}
