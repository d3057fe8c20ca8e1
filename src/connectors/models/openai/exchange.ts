import { StringDecoder } from "node:string_decoder";
import type { Dispatcher } from "undici";
import type { Limits } from "../../../../schemas/limits.js";
import { connectionFailure, type Headers, type ProviderFailure, silence, tooLarge } from "../failure.js";

export interface EventReader {
  /** Takes all that one read from the socket brought, and says whether the model got any further. */
  feed(text: string): boolean;
  /** `finished`: the answer is whole, though usage may follow. `done`: nothing follows. */
  readonly state: "open" | "finished" | "done";
}

export interface ProviderResponse {
  status: number;
  headers: Headers;
  /** The body, unless it was streamed to the reader. */
  text: string;
  streamed: boolean;
}

/** How long a server may take to end its response after `[DONE]`, so that the connection is kept. */
const lingerMs = 1000;

/** One request and its response, within the limits of time and size. It rejects with a `ProviderFailure` or the signal's reason. */
export function exchange(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  limits: Limits,
  signal: AbortSignal,
  events: EventReader,
): Promise<ProviderResponse> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    dispatcher.dispatch(request, new CompletionCall(limits, signal, events, resolve, reject));
  });
}

class CompletionCall implements Dispatcher.DispatchHandler {
  private readonly response: ProviderResponse = { status: 0, headers: {}, text: "", streamed: false };
  private readonly unread: Buffer[] = [];
  private unreadBytes = 0;
  private decoder?: StringDecoder;
  private controller?: Dispatcher.DispatchController;
  private settled = false;
  private ended = false;
  private awaiting: "first_token_ms" | "between_tokens_ms" = "first_token_ms";
  private waitingSince = performance.now();
  private timer: NodeJS.Timeout;

  constructor(
    private readonly limits: Limits,
    private readonly signal: AbortSignal,
    /** Let go of once the body turns out not to be an event stream. */
    private events: EventReader | undefined,
    private readonly resolve: (response: ProviderResponse) => void,
    private readonly reject: (reason: unknown) => void,
  ) {
    this.timer = setTimeout(this.checkSilence, Math.min(limits.first_token_ms, limits.between_tokens_ms));
    signal.addEventListener("abort", this.onAbort);
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.settled) this.hangUp();
  }

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    if (status < 200) return;
    this.response.status = status;
    this.response.headers = headers;
    if (status >= 300) this.events = undefined;
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.settled) return;
    // undici calls this for each HTTP chunk; the microtask runs once it has parsed all of the socket's read.
    if (this.unread.push(chunk) === 1 && this.events) queueMicrotask(this.readEvents);
    this.unreadBytes += chunk.length;
    if (this.unreadBytes > this.limits.response_bytes) this.fail(tooLarge(this.limits));
  }

  onResponseEnd(): void {
    this.ended = true;
    this.readEvents();
    if (!this.settled && !this.response.streamed) this.response.text += this.takeText();
    this.succeed();
    clearTimeout(this.timer);
  }

  onResponseError(_: unknown, error: Error): void {
    this.ended = true;
    this.readEvents();
    this.breakOff(connectionFailure(error, this.controller !== undefined));
  }

  private readonly readEvents = (): void => {
    if (!this.events || this.settled || this.unread.length === 0) return;
    this.decoder ??= new StringDecoder();
    const text = this.takeText();
    if (!this.response.streamed) {
      // Content types are often wrong, so the first character decides: JSON and HTML are read whole.
      const first = text.trimStart()[0];
      if (first === undefined) return;
      this.response.streamed = !"{[<".includes(first);
      if (!this.response.streamed) {
        this.response.text = text;
        this.events = undefined;
        return;
      }
    }
    try {
      if (this.events.feed(text)) {
        this.awaiting = "between_tokens_ms";
        this.waitingSince = performance.now();
      }
      if (this.events.state === "done") this.succeed();
    } catch (error) {
      this.fail(error);
    }
  };

  private takeText(): string {
    const [first] = this.unread;
    const bytes = first && this.unread.length === 1 ? first : Buffer.concat(this.unread, this.unreadBytes);
    this.unread.length = 0;
    this.unreadBytes = 0;
    return this.decoder ? this.decoder.write(bytes) : bytes.toString();
  }

  /** Tokens only note the time, and the timer looks at it when it fires: none is reset for a chunk. */
  private readonly checkSilence = (): void => {
    const limit = this.limits[this.awaiting];
    const left = this.waitingSince + limit - performance.now();
    if (left > 0) this.timer = setTimeout(this.checkSilence, Math.min(left, this.limits.between_tokens_ms));
    else this.breakOff(silence(this.limits, this.awaiting));
  };

  private readonly onAbort = (): void => this.fail(this.signal.reason);

  private breakOff(failure: ProviderFailure): void {
    if (this.events && this.events.state !== "open") this.succeed();
    else this.fail(failure);
  }

  private succeed(): void {
    if (!this.settle()) return;
    this.resolve(this.response);
    if (!this.ended) this.timer = setTimeout(() => this.hangUp(), lingerMs).unref();
  }

  private fail(reason: unknown): void {
    if (!this.settle()) return;
    this.reject(reason);
    this.hangUp();
  }

  private settle(): boolean {
    if (this.settled) return false;
    this.settled = true;
    clearTimeout(this.timer);
    this.signal.removeEventListener("abort", this.onAbort);
    return true;
  }

  private hangUp(): void {
    if (!this.ended) this.controller?.abort(new Error("The call was dropped."));
  }
}
