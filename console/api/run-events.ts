import type { RunEvent } from "../../schemas/event.js";
import type { Values } from "../../schemas/json.js";
import type { Run, RunError } from "../../schemas/run.js";
import { createParser } from "../vendor/eventsource-parser.js";
import { parseExactly } from "./json.js";
import { postOnce } from "./post-once.js";
import { ServiceError, unreachable } from "./service-error.js";

/** The events of a response until it ends or breaks. `EventSource` would not do: it cannot send a key. */
export async function* eventsOf(response: Response): AsyncGenerator<RunEvent> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const arrived: (RunEvent | { type: "error"; error: RunError })[] = [];
  const parser = createParser({ onEvent: ({ data }) => arrived.push(parseExactly(data)) });
  try {
    for (;;) {
      const piece = await reader?.read().catch(() => undefined);
      if (!piece || piece.done) return;
      parser.feed(piece.value);
      for (const event of arrived.splice(0)) {
        if (event.type === "error") throw new ServiceError({ code: event.error.code, detail: event.error.message });
        yield event;
      }
    }
  } finally {
    reader?.cancel().catch(() => undefined);
  }
}

/** Starts a run that writes its answer as it goes and outlives the page, and gives it as it starts. */
export function startRun(path: string, body: Values): Promise<Run> {
  return postOnce(path, { ...body, response_mode: "streaming", on_disconnect: "continue" }, async (response) => {
    for await (const event of eventsOf(response)) if ("run" in event) return event.run;
    throw unreachable();
  });
}
