import type { FastifyReply } from "fastify";
import { runEventSchema } from "../schemas/event.js";
import { toJson } from "../schemas/json-text.js";
import { type Run, runSchema } from "../schemas/run.js";
import { runHeadersSchema } from "../schemas/run-request.js";
import { ChainyardError, isErrorCode, toChainyardError } from "../src/base/errors.js";
import { toJsonInSlices } from "../src/base/text/write-json.js";
import { toRunError } from "../src/chains/engine/entry.js";
import type { RunReader } from "../src/service/runs/feed.js";
import type { RunOrder } from "../src/service/runs/order.js";
import type { Runs } from "../src/service/runs/runs.js";
import type { Started } from "../src/service/runs/started.js";
import { clientOf } from "./client-of.js";
import type { EventStreams } from "./event-streams.js";

/** What the routes that start a run have in common, in their schemas. */
export const startsRun = {
  tags: ["runs"],
  headers: runHeadersSchema,
  response: { 200: runSchema, 202: runSchema },
  responseMedia: { "text/event-stream": runEventSchema },
};

/** The error that a run which failed or was cancelled is answered with. */
export function failureOf({ id, error, had_effects }: Run): ChainyardError | undefined {
  if (!error) return undefined;
  const code = isErrorCode(error.code) ? error.code : "internal_error";
  const retryAfterMs = error.retry_at === undefined ? undefined : Date.parse(error.retry_at) - Date.now();
  return new ChainyardError(code, error.message, {
    runId: id,
    path: error.path,
    retryAfterMs,
    hadEffects: had_effects,
  });
}

/** Answers with a run in the service's own protocol: blocking, streaming, or at once. */
export class RunReplies {
  constructor(
    private readonly runs: Runs,
    private readonly streams: EventStreams,
  ) {}

  async answer(reply: FastifyReply, order: RunOrder): Promise<Run | undefined> {
    const client = clientOf(reply);
    const started = await this.runs.start(order, client);
    if (order.response_mode === "streaming") return void (await this.stream(reply, started));
    const run = order.response_mode === "background" ? started.run : await this.runs.outcome(started, client);
    const failure = order.response_mode === "background" ? undefined : failureOf(run);
    if (failure) throw failure;
    if (order.response_mode === "background" || run.status !== "succeeded")
      reply.code(202).header("location", `/v1/runs/${run.id}`);
    return run;
  }

  stream(reply: FastifyReply, started: Started, lastEventId?: string): Promise<void> {
    return this.streams.serve(reply, async (stream) => {
      if (lastEventId !== undefined) stream.heartbeat();
      let sendingLast: Promise<void> | undefined;
      const send: RunReader = (event, id) => {
        const json = event.type === "run.finished" ? toJsonInSlices(event) : toJson(event);
        if (typeof json === "string") stream.send(json, event.type, id);
        else sendingLast = json.then((whole) => stream.send(whole, event.type, id));
      };
      try {
        await this.runs.stream(started, send, clientOf(reply), lastEventId);
        if (sendingLast) await sendingLast;
      } catch (thrown) {
        // The run cannot be followed from here, which says nothing of how it ends.
        const error = toChainyardError(thrown);
        if (error.code === "internal_error")
          reply.log.error({ err: error.cause, run_id: started.run.id }, "A stream failed");
        stream.send(toJson({ type: "error", error: toRunError(error) }), "error");
      }
    });
  }
}
