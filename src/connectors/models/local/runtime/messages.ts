import type { ErrorCode } from "../../../../base/errors.js";
import type { ToolCallPart } from "../../message.js";
import type { ModelReply, ModelRequest } from "../../model.js";

/** A model is loaded at the first job with its key, and stays loaded. */
export interface ModelToLoad {
  key: number;
  name: string;
  path: string;
  contextSize?: number;
}

export type Job = { model: ModelToLoad } & (
  | { type: "chat"; request: ModelRequest }
  | { type: "embedding"; texts: string[] }
);

/** A reply without its text, which was sent as it was written. */
export type Generated = Pick<ModelReply, "finish_reason" | "input_tokens" | "output_tokens"> & {
  calls?: ToolCallPart[];
};

export interface Results {
  chat: Generated;
  embedding: Float32Array[];
}

/** With no job, it stops the one of that id. */
export interface ToRuntime {
  id: number;
  job?: Job;
}

export type FromRuntime =
  | { warning: string }
  | ({ id: number } & ({ text: string } | { result: Results[Job["type"]] } | { code: ErrorCode; message: string }));
