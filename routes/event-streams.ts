import type { OutgoingHttpHeaders, ServerResponse } from "node:http";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { FastifyReply } from "fastify";
import type { Limits } from "../schemas/limits.js";

const heartbeatMs = 15_000;
/** Each is a write to a socket, and thousands of those would hold the event loop. */
const heartbeatsInATurn = 250;

/** One response of Server-Sent Events. All that is sent in one turn goes out in one write. */
export class EventStream {
  private unsent = "";

  constructor(
    private readonly response: ServerResponse,
    private readonly mostUnsent: number,
  ) {}

  /** `data` is JSON, or another text with no line break. */
  send(data: string, event?: string, id?: string): void {
    this.queue(
      `${id === undefined ? "" : `id: ${id}\n`}${event === undefined ? "" : `event: ${event}\n`}data: ${data}\n\n`,
    );
  }

  heartbeat(): void {
    this.queue(":\n\n");
  }

  end(): void {
    if (!this.response.destroyed) this.response.end(this.unsent);
    this.unsent = "";
  }

  private queue(text: string): void {
    if (this.unsent === "") process.nextTick(this.flush);
    this.unsent += text;
  }

  private readonly flush = (): void => {
    const { response, unsent } = this;
    this.unsent = "";
    if (unsent === "" || response.destroyed || response.writableEnded) return;
    // Only what earlier turns left counts, so one large event does not drop a reader who keeps up.
    if (response.writableLength > this.mostUnsent) response.destroy();
    else response.write(unsent);
  };
}

/** The open event streams, which share one timer for their heartbeats. */
export class EventStreams {
  private readonly streams = new Set<EventStream>();
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly limits: Limits) {}

  /** Takes the response over from Fastify, has `feed` write to it, and ends it. `feed` deals with its own failures. */
  async serve(reply: FastifyReply, feed: (stream: EventStream) => Promise<void>): Promise<void> {
    reply.hijack();
    reply.raw.writeHead(200, {
      // Fastify's types allow a number for every header, where Node's name some that must be text.
      ...(reply.getHeaders() as OutgoingHttpHeaders),
      "content-type": "text/event-stream; charset=utf-8",
      "cache-control": "no-cache, no-transform",
      "x-accel-buffering": "no",
    });
    const stream = new EventStream(reply.raw, this.limits.unsent_bytes);
    this.streams.add(stream);
    this.timer ??= setInterval(() => void this.beat(), heartbeatMs).unref();
    try {
      await feed(stream);
    } finally {
      this.streams.delete(stream);
      stream.end();
    }
  }

  private async beat(): Promise<void> {
    for (const [index, stream] of [...this.streams].entries()) {
      if (index > 0 && index % heartbeatsInATurn === 0) await nextTurn();
      stream.heartbeat();
    }
    if (this.streams.size > 0) return;
    clearInterval(this.timer);
    this.timer = undefined;
  }
}
