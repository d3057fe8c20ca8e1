import type { FastifyReply } from "fastify";
import type { RunEvent, StepEvent } from "../schemas/event.js";
import { toJson } from "../schemas/json-text.js";
import { type Reference, searchResultsSchema } from "../schemas/knowledge.js";
import type { Run } from "../schemas/run.js";
import { ChainyardError, toChainyardError } from "../src/base/errors.js";
import { shownRun } from "../src/service/keys/shown.js";
import type { RunOrder } from "../src/service/runs/order.js";
import type { Runs } from "../src/service/runs/runs.js";
import type { Started } from "../src/service/runs/started.js";
import { isDropped } from "../src/service/runs/unstored.js";
import { clientOf } from "./client-of.js";
import type { EventStream, EventStreams } from "./event-streams.js";
import type { Caller } from "./platform/caller.js";
import { failureOf } from "./run-replies.js";

/** How a protocol writes one answer to an event stream. It ends with `succeeded` or with `failed`. */
export interface AnswerWriter {
  text(piece: string): void;
  step?(event: StepEvent): void;
  succeeded(run: Run): void;
  failed(error: ChainyardError): void;
}

/** Runs as the foreign protocols see them: an answer or an error, with no waiting and no taking text back. */
export class Answers {
  constructor(
    private readonly runs: Runs,
    private readonly streams: EventStreams,
  ) {}

  /** The run, once it has succeeded. */
  async whole(reply: FastifyReply, order: RunOrder): Promise<Run> {
    const started = await this.start(reply, order);
    return succeeded(await this.runs.outcome(started, clientOf(reply)));
  }

  /** A refusal is thrown. Once the run is accepted the stream opens, and the writer gets whatever follows. */
  async stream(
    reply: FastifyReply,
    order: RunOrder,
    open: (stream: EventStream, run: Run) => AnswerWriter,
  ): Promise<void> {
    const started = await this.start(reply, { ...order, response_mode: "streaming" });
    await this.streams.serve(reply, async (stream) => {
      const writer = open(stream, started.run);
      try {
        await this.runs.stream(started, appendOnly(writer), clientOf(reply));
      } catch (thrown) {
        writer.failed(reported(thrown, reply).with({ runId: started.run.id }));
      }
    });
  }

  /** A run that has answered this chain's user before, as the key is shown it. */
  async earlier(caller: Caller, id: string, chain: string, user: string | undefined): Promise<Run | undefined> {
    const run = await this.runs.ofOwner(caller.namespace, id, {
      chain,
      user: caller.userFor(user),
      key: caller.rights,
    });
    return run?.status === "succeeded" ? shownRun(caller.rights, run) : undefined;
  }

  private async start(reply: FastifyReply, order: RunOrder): Promise<Started> {
    const started = await this.runs.start(order, clientOf(reply));
    reply.header("x-run-id", started.run.id);
    return started;
  }
}

/** Why a run that is at rest has no answer, if it has none. */
export function lackOfAnswer(run: Run): ChainyardError | undefined {
  // SDKs repeat a 409 unless told not to, which would ask for the approval again, or undo the cancel.
  const doNotRepeat = { runId: run.id, hadEffects: true };
  if (run.status === "cancelled") return failureOf(run)?.with(doNotRepeat);
  if (run.status === "succeeded" && isDropped(run)) {
    const message = "The run succeeded, but it had store: false, so its answer was dropped once it had been delivered.";
    return new ChainyardError("conflict", message, doNotRepeat);
  }
  if (run.status === "succeeded" || run.status === "failed") return failureOf(run);
  const hasAsked = run.text !== undefined;
  // In a conversation a question is an ordinary turn, and the next message answers it.
  if (hasAsked && run.conversation_id !== undefined) return undefined;
  const message =
    `The run waits for ${hasAsked ? `a reply to ${toJson(run.text)}` : "an approval"}, which this protocol cannot carry. ` +
    `Answer it with POST /v1/runs/${run.id}/resume, and read the result at /v1/runs/${run.id}.`;
  return new ChainyardError("conflict", message, doNotRepeat);
}

/** The passages that an answer is from. Any chain may have an output of this name, so it counts only in retrieval's shape. */
export function referencesOf({ outputs }: Run): Reference[] | undefined {
  const found = outputs?.references ? searchResultsSchema.shape.data.safeParse(outputs.references).data : undefined;
  return found?.length ? found : undefined;
}

function succeeded(run: Run): Run {
  const error = lackOfAnswer(run);
  if (error) throw error;
  return run;
}

/**
 * Reads a run's events for a protocol that can only add text. After a reset nothing more is sent until the end: then
 * the rest of the answer if it starts with what was sent, and otherwise an error, never two answers joined.
 */
export function appendOnly(writer: AnswerWriter): (event: RunEvent) => void {
  let sent = "";
  let isHeld = false;
  return (event) => {
    if (event.type === "text.reset") isHeld = true;
    else if (event.type === "step.started" || event.type === "step.finished") writer.step?.(event);
    else if (event.type === "delta" && !isHeld) {
      sent += event.text;
      writer.text(event.text);
    } else if (event.type === "run.finished" || event.type === "run.waiting") {
      const { id, text = "" } = event.run;
      const error = lackOfAnswer(event.run) ?? (text.startsWith(sent) ? undefined : replaced(id));
      if (error) return writer.failed(error);
      if (text.length > sent.length) writer.text(text.slice(sent.length));
      writer.succeeded(event.run);
    }
  };
}

function replaced(runId: string): ChainyardError {
  const message = `The run succeeded, but not with the text that was streamed. Discard that, and read /v1/runs/${runId}.`;
  return new ChainyardError("conflict", message, { runId });
}

/** The error to tell a caller whose response has begun. A bug goes to the log. */
export function reported(thrown: unknown, reply: FastifyReply): ChainyardError {
  const error = toChainyardError(thrown);
  if (error.code === "internal_error") reply.log.error({ code: error.code, err: error.cause }, "A request failed");
  return error;
}

/** An error's message with its step and its run, for the error shapes that have no field for them. */
export function errorText({ message, details: { runId, path } }: ChainyardError): string {
  if (runId === undefined || message.includes(runId)) return message;
  return `${message} (${path && path !== "/" ? `step ${path} of ` : ""}run ${runId})`;
}
