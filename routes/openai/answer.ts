import { isObject } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";
import type { Run } from "../../schemas/run.js";
import type { AnswerWriter } from "../answers.js";

// What both endpoints say of a run.

/** How a request wants its answer. Given a JSON format, `wantsOutput` says whether its schema has a field `output`. */
export type Format = { wantsOutput: boolean } | undefined;

/** Reads `response_format`, or `text.format`. */
export function readFormat(format: unknown): Format {
  if (!isObject(format) || (format.type !== "json_object" && format.type !== "json_schema")) return undefined;
  const { schema } = isObject(format.json_schema) ? format.json_schema : format;
  return { wantsOutput: isObject(schema) && isObject(schema.properties) && "output" in schema.properties };
}

/** In a JSON format it is all the outputs as one object, unless the chain's plain answer is such an object already. */
export function contentOf({ text = "", outputs, status }: Run, format: Format): string {
  if (!format || status === "waiting") return text;
  if (!outputs) return "";
  const { output } = outputs;
  const isWritten = output === text ? isJsonObject(text) : isObject(output) && Object.keys(outputs).length === 1;
  return isWritten && !format.wantsOutput ? text : toJson(outputs);
}

/** An object is known only when the run ends, so it goes out in one piece. */
export function inFormat(writer: AnswerWriter, format: Format): AnswerWriter {
  if (!format) return writer;
  return {
    text() {},
    succeeded(run) {
      const content = contentOf(run, format);
      if (content !== "") writer.text(content);
      writer.succeeded(run);
    },
    failed: (error) => writer.failed(error),
  };
}

function isJsonObject(text: string): boolean {
  try {
    return isObject(fromJson(text));
  } catch {
    return false;
  }
}

export function finishReasonOf({ finish_reason = "stop" }: Run): string {
  if (finish_reason === "incomplete") return "length";
  return finish_reason === "refusal" ? "content_filter" : finish_reason;
}

/** Missing usage is not zero, unless no model was called. */
export function tokensOf({ usage }: Run) {
  if (usage.model_calls > 0 && usage.input_tokens === undefined && usage.output_tokens === undefined) return undefined;
  const { input_tokens: input = 0, output_tokens: output = 0, cached_input_tokens, reasoning_tokens } = usage;
  return { input, output, total: input + output, cached: cached_input_tokens, reasoning: reasoning_tokens };
}

export function secondsOf(time: string): number {
  return Math.floor(Date.parse(time) / 1000);
}
