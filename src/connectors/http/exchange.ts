import type { Dispatcher } from "undici";
import { abortedUnsent, ChainyardError, messageOf } from "../../base/errors.js";
import type { Body } from "./decompress.js";
import { isRedirect } from "./redirects.js";
import type { Hop } from "./request.js";

export interface Reply extends Body {
  status: number;
  headers: Record<string, string>;
}

interface Bounds {
  signal: AbortSignal;
  timeoutMs: number;
  maxBytes: number;
}

/** One request and its reply. A failure says whether any of the request can have left this process. */
export function exchange(dispatcher: Dispatcher, hop: Hop, { signal, timeoutMs, maxBytes }: Bounds): Promise<Reply> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let head = { status: 0, headers: {} };
    let connection: Dispatcher.DispatchController | undefined;
    let settled = false;

    function settle(outcome: () => void, hangUp: boolean) {
      if (settled) return;
      settled = true;
      clearTimeout(timer);
      signal.removeEventListener("abort", onAbort);
      outcome();
      if (hangUp) connection?.abort(new Error("The reply is no longer wanted."));
    }
    function succeed(hangUp: boolean) {
      const bytes = Buffer.concat(chunks, Math.min(size, maxBytes));
      settle(() => resolve({ ...head, bytes, cut: size > maxBytes }), hangUp);
    }
    function fail(reason: string) {
      const message = `The request to ${hop.url.host} ${connection ? "got no whole reply" : "was not sent"}: ${reason}.`;
      const details = connection ? { transient: true } : { transient: true, undelivered: true };
      settle(() => reject(new ChainyardError("tool_failed", message, details)), true);
    }
    const onAbort = () => settle(() => reject(connection ? signal.reason : abortedUnsent(signal)), true);
    const timer = setTimeout(fail, timeoutMs, "it took longer than limits.outbound_ms");
    signal.addEventListener("abort", onAbort);

    const { method, url, body } = hop;
    // undici writes a header's characters as single bytes, so this sends them as UTF-8.
    const headers = [...hop.headers].flatMap(([name, value]) => [name, Buffer.from(value).toString("latin1")]);
    dispatcher.dispatch(
      { origin: url.origin, path: url.pathname + url.search, method, headers, body },
      {
        // Called once there is a connection, just before the first byte is written.
        onRequestStart(controller) {
          if (settled) controller.abort(new Error("The request is no longer wanted."));
          else connection = controller;
        },
        onResponseStart(_, status, received) {
          head = { status, headers: joinRepeated(received) };
          if (isRedirect(status) && received.location !== undefined) succeed(true);
        },
        onResponseData(_, chunk) {
          chunks.push(chunk);
          size += chunk.length;
          if (size > maxBytes) succeed(true);
        },
        onResponseEnd: () => succeed(false),
        onResponseError(_, error) {
          if (error instanceof ChainyardError) settle(() => reject(error), false);
          else fail(messageOf(error) || ("code" in error ? String(error.code) : error.name));
        },
      },
    );
  });
}

function joinRepeated(headers: Record<string, string | string[] | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, [value].flat().join(", ")]));
}
