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
    const complete: Models["complete"] = (asked, options) =>
      models.complete(asked, { ...options, sink: options.sink && afterGap(options.sink, gap) });
    const reply = await callModelForAnswer({ ...this.context, models: { ...models, complete } }, request);
    this.add(reply.text);
    return reply;
  }

  /** A reply that came from the journal was never streamed, so the run's answer is brought up to date. */
  add(text: string): void {
    if (text !== "") this.text += this.gap + text;
    const { streamsAnswer, execution } = this.context;
    if (streamsAnswer && execution.streams) execution.answer.complete(this.text);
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
