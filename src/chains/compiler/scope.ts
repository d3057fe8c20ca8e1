import type { JsonSchema } from "../../../schemas/json.js";
import type { EarlierSteps } from "../engine/template-scope.js";
import type { TypeOf } from "../expressions/template.js";
import { eitherSchema } from "../json-schema/combine.js";
import { type AvailableValues, anything, type OutputShape } from "./output-shape.js";

/** What is known at a place in a spec from what encloses it. Types flow down this way; needs flow back up. */
export interface Scope {
  typeOf: TypeOf;
  /** The types of `inputs`: what the nearest pipeline, or else the whole chain, was given. */
  typeOfGiven: TypeOf | undefined;
  steps: EarlierSteps<OutputShape> | undefined;
  inFallback: boolean;
  underMap: boolean;
  /** Something around it has faults, so reads of `steps` cannot be judged. */
  unknown: boolean;
  thread: string;
  depth: number;
}

export const untyped: TypeOf = () => anything;

export const rootScope: Scope = {
  typeOf: untyped,
  typeOfGiven: undefined,
  steps: undefined,
  inFallback: false,
  underMap: false,
  unknown: false,
  thread: "",
  depth: 0,
};

/** The types of names once an offer is laid over them. */
export function typesWith(under: TypeOf, available: AvailableValues): TypeOf {
  return (name): JsonSchema => {
    const provided = available.outputs.get(name);
    if (!provided) return available.unknown ? anything : under(name);
    return provided.always ? provided.schema : eitherSchema([provided.schema, under(name)]);
  };
}
