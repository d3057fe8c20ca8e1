import { randomUUID } from "node:crypto";
import type { StepEvent } from "../../schemas/event.js";
import { toJson } from "../../schemas/json-text.js";
import type { Run } from "../../schemas/run.js";
import type { UiChunk } from "../../schemas/ui-messages.js";
import type { ChainyardError } from "../../src/base/errors.js";
import { type AnswerWriter, errorText, referencesOf } from "../answers.js";
import type { EventStream } from "../event-streams.js";

const finishReasons: Record<string, string> = {
  stop: "stop",
  length: "length",
  content_filter: "content-filter",
  refusal: "content-filter",
};

/** Writes a run as one assistant message: its text and its tool calls in their order, and then its sources. */
export class UiMessageWriter implements AnswerWriter {
  private texts = 0;
  private isInText = false;

  /** `shownCalls` are in earlier messages. A run that goes on after a question goes over its calls again. */
  constructor(
    private readonly stream: EventStream,
    private readonly run: Run,
    private readonly shownCalls: ReadonlySet<string>,
  ) {
    // Not the run's id, since a run that asks questions writes several messages.
    this.send({ type: "start", messageId: randomUUID(), messageMetadata: { run_id: run.id } });
    this.send({ type: "start-step" });
  }

  text(delta: string): void {
    const id = `text-${this.texts}`;
    if (!this.isInText) this.send({ type: "text-start", id });
    this.isInText = true;
    this.send({ type: "text-delta", id, delta });
  }

  step(event: StepEvent): void {
    const { action } = event;
    const toolCallId = `${this.run.id}${action?.id}`;
    if (!action || this.shownCalls.has(toolCallId)) return;
    // Without this mark, the page would take the call for its own to make.
    const call = { toolCallId, providerExecuted: true };
    if (event.type === "step.started") {
      this.endText();
      this.send({ type: "tool-input-available", ...call, toolName: action.tool, input: action.inputs });
    } else if (event.status === "succeeded" || event.status === "waiting")
      this.send({ type: "tool-output-available", ...call, output: action.output ?? null });
    else this.send({ type: "tool-output-error", ...call, errorText: event.error?.message ?? "It was cancelled." });
  }

  succeeded(run: Run): void {
    this.endText();
    for (const [index, reference] of referencesOf(run)?.entries() ?? []) {
      const { document, page } = reference;
      this.send({
        type: "source-document",
        sourceId: `source-${index}`,
        mediaType: "text/plain",
        title: page === undefined ? document : `${document}, page ${page}`,
        filename: document,
        providerMetadata: { chainyard: reference },
      });
    }
    this.send({ type: "finish-step" });
    const finishReason = finishReasons[run.finish_reason ?? "stop"] ?? "other";
    this.send({ type: "finish", finishReason, messageMetadata: { usage: run.usage } });
    this.stream.send("[DONE]");
  }

  failed(error: ChainyardError): void {
    this.endText();
    this.send({ type: "error", errorText: errorText(error) });
    this.stream.send("[DONE]");
  }

  private endText(): void {
    if (this.isInText) this.send({ type: "text-end", id: `text-${this.texts++}` });
    this.isInText = false;
  }

  private send(chunk: UiChunk): void {
    this.stream.send(toJson(chunk));
  }
}
