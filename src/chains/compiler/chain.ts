import type { JsonSchema, Values } from "../../../schemas/json.js";
import type { Settings } from "../../../schemas/settings.js";
import type { Fault } from "../../base/errors.js";
import type { Context } from "../engine/context.js";
import type { Result } from "../engine/step.js";
import type { FileUses } from "./file-uses.js";
import type { OutputShape } from "./output-shape.js";
import type { RequiredInputs } from "./required-inputs.js";

export type RunChain = (inputs: Values, context: Context) => Promise<Result>;

/** What a kind makes of its own fields. The fields that every chain has are wrapped around it. */
export interface CompiledKind {
  outputShape: OutputShape;
  /** What it is for, where the spec does not say. */
  description?: string;
  /** The most model calls of one try, its children's included. */
  maxModelCalls?: number;
  /** Whether it makes an unsafe call itself. */
  unsafe?: boolean;
  /** It runs its children side by side. */
  fansOut?: boolean;
  /** Its main output is a child's, whatever `outputs` declares. */
  passesMain?: boolean;
  /** It has applied `outputs` itself, as the shape to ask a model or a person for. */
  ownsOutputs?: boolean;
  /** Gets exactly the inputs that it needs, validated. */
  run: RunChain;
}

/** A checked chain, compiled to closures. It holds no state of any run. */
export interface Chain {
  name: string | undefined;
  description: string | undefined;
  requirements: RequiredInputs;
  outputShape: OutputShape;
  maxModelCalls: number;
  /** Whether anything in it makes an unsafe call. */
  unsafe: boolean;
  /** Takes what it needs from the values that it is given. The context must be its own, from `enter`. */
  run: RunChain;
}

/** A whole spec that has passed the check. */
export interface CheckedChain extends Chain {
  inputSchema: JsonSchema;
  outputSchema: JsonSchema;
  warnings: Fault[];
  /** Its steps and their nesting, with its refs counted in. */
  size: number;
  depth: number;
  /** The most exchanges that it reads of each history, by thread. */
  windows: ReadonlyMap<string, number>;
  usesState: boolean;
  files: FileUses;
  /** Whether anything in it offers the caller's own tools to a model. */
  takesClientTools: boolean;
  /** The inputs that a caller may give. It must be run with no others. */
  inputNames: string[];
  /** Refuses a run that would fail for want of an input. */
  admit(inputs: Values, vars: Values): void;
}

/** What a spec may name. It is loaded beforehand, so checking does no I/O. */
export interface Environment {
  namespace: string;
  settings: Pick<Settings, "credentials" | "commands" | "mcp_servers" | "limits">;
  /** The names of the models, or nothing while any name is allowed. */
  models: readonly string[] | undefined;
  /** The chain that a ref names, or why it cannot be used. */
  pinned(ref: string): CheckedChain | string;
}
