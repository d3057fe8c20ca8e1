import type { ModelReply, ModelRequest, Models, TextSink } from "../../../../connectors/models/model.js";
import { callModelForAnswer } from "../../../engine/call-model.js";
import type { Context } from "../../../engine/context.js";
import { withKeysHidden } from "../hide-keys.js";

/** A response that several model calls write in turn, each in a paragraph of its own. */
export class Response {
  text = "";

  constructor(private readonly context: Context) {}

  /** Makes a call whose text, if it has any, is streamed as the response's next part. */
  async call(request: ModelRequest): Promise<ModelReply> {
    const { models } = withKeysHidden(this.context);
    const { gap } = this;
    const complete: Models["complete"] = (asked, options) => {
      this.show();
      return models.complete(asked, { ...options, sink: options.sink && afterGap(options.sink, gap) });
    };
    const reply = await callModelForAnswer({ ...this.context, models: { ...models, complete } }, request);
    this.add(reply.text);
    return reply;
  }

  add(text: string): void {
    if (text !== "") this.text += this.gap + text;
    if (!this.context.execution.clock.isInThePast) this.show();
  }

  /** Starts afresh: what was said before a question to the user, or a call of the caller's tool, has been delivered. */
  beginTurn(): void {
    this.text = "";
    if (this.context.streamsAnswer) this.context.execution.answer.retract();
  }

  /** Brings the run's answer up to date, since replies that come from the journal are not streamed. */
  show(): void {
    const { answer, clientTools } = this.context.execution;
    if (this.context.streamsAnswer && !clientTools?.isBehind) answer.complete(this.text);
  }

  private get gap(): string {
    return /(^|\s)$/.test(this.text.slice(-1)) ? "" : "\n\n";
  }
}

function afterGap(sink: TextSink, gap: string): TextSink {
  let unwritten = gap;
  return {
    write(text) {
      sink.write(unwritten + text);
      unwritten = "";
    },
    retract() {
      if (!sink.retract()) return false;
      unwritten = gap;
      return true;
    },
  };
}
