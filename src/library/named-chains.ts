import { isObject, type Values } from "../../schemas/json.js";
import { fromJson, toJson } from "../../schemas/json-text.js";
import { parseChainRef } from "../../schemas/names.js";
import type { Spec } from "../../schemas/spec.js";
import { ChainyardError, hasCode } from "../base/errors.js";
import { refsIn } from "../service/catalog/refs.js";

/** The option `chains`. Each goes into the catalog when a spec first names it. */
export class NamedChains {
  private readonly named: Map<string, Spec>;
  private readonly added = new Map<string, Promise<unknown>>();

  constructor(
    chains: Record<string, Spec>,
    private readonly put: (name: string, spec: Values) => Promise<unknown>,
  ) {
    this.named = new Map(Object.entries(chains));
  }

  /** The spec as JSON, once the `chains` that it names are in the catalog. `trail` holds those that lead to it. */
  async withRefsAdded(given: unknown, trail: string[] = []): Promise<Values> {
    const spec = asJson(isObject(given) ? given : undefined, "spec");
    for (const { name } of refsIn(spec).map(parseChainRef)) {
      if (trail.includes(name))
        throw new ChainyardError("invalid_chain", `The chains refer to each other: ${[...trail, name].join(" → ")}.`);
      if (this.named.has(name) && !this.added.has(name)) this.added.set(name, this.add(name, [...trail, name]));
      await this.added.get(name);
    }
    return spec;
  }

  private async add(name: string, trail: string[]): Promise<void> {
    const spec = await this.withRefsAdded(this.named.get(name), trail);
    await this.put(name, spec).catch((error: unknown) => {
      if (!hasCode(error, "invalid_chain")) throw error;
      throw new ChainyardError(error.code, `In chains.${name}: ${error.message}`, error.details);
    });
  }
}

/** A copy as it would be after a trip over HTTP: a date is text, and what is `undefined` is gone. */
export function asJson<Value extends object>(value: Value | undefined, name: string): Value {
  if (!isObject(value)) throw new ChainyardError("invalid_request", `The ${name} must be an object.`);
  return fromJson<Value>(toJson(value));
}
