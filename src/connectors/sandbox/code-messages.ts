import type { Limits } from "../../../schemas/limits.js";

export type CodeLimits = Pick<Limits, "code_ms" | "code_memory_bytes" | "tool_output_bytes" | "json_depth">;

/** What a worker is sent. `inputs` is JSON. */
export interface CodeJob {
  source: string;
  inputs: string;
}

export type CodeOutcome = { json: string } | { failure: string };

/** What a worker answers. One that is `spent` has grown or been damaged, and is replaced. */
export type CodeReply = CodeOutcome & { spent: boolean };
