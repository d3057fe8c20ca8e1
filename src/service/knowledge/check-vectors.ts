import { toJson } from "../../../schemas/json-text.js";
import { ChainyardError } from "../../base/errors.js";
import type { BaseRow } from "../store/knowledge/bases.js";
import type { KnowledgeDeps } from "./knowledge-deps.js";

/** What a model's name stands for. The settings may point a name at another model, whose vectors would not compare. */
export function sourceOf({ settings }: Pick<KnowledgeDeps, "settings">, model: string): string {
  return (Object.hasOwn(settings.models, model) && settings.models[model]?.id) || model;
}

export function rebuildWith({ name }: BaseRow, embedding_model: string): string {
  return `POST /v1/knowledge/${name}/rebuild with ${toJson({ embedding_model })}`;
}

/** Refuses a model, or one of its vectors, that does not fit those that the base holds. */
export function checkVectors(deps: KnowledgeDeps, base: BaseRow, model: string, vector?: Float32Array): void {
  if (base.dimensions === null || base.chunks === 0) return;
  const source = sourceOf(deps, model);
  const refuse = (held: string, given: string) =>
    new ChainyardError(
      "conflict",
      `The knowledge base "${base.name}" holds vectors ${held}, but its embedding model "${model}" now ${given}. ` +
        `Restore the earlier model, or embed its passages again: ${rebuildWith(base, model)}.`,
    );
  if (source !== base.vector_source) throw refuse(`from "${base.vector_source}"`, `stands for "${source}"`);
  if (vector && vector.length !== base.dimensions) {
    throw refuse(`of ${base.dimensions} dimensions`, `gives ${vector.length}`);
  }
}
