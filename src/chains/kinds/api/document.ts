import { unescape as unescapePercent } from "node:querystring";
import { isObject, type Values } from "../../../../schemas/json.js";
import { ChainyardError } from "../../../base/errors.js";

// Real documents bend the standard, so a field of the wrong type counts as absent.
export const objectAt = (value: unknown): Values => (isObject(value) ? value : {});
export const listAt = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textAt = (value: unknown): string => (typeof value === "string" ? value.trim() : "");

export const documentFault = (message: string) => new ChainyardError("invalid_chain", message);

const mostCharacters = 400_000;
const mostRefHops = 16;

/** An OpenAPI 3 or Swagger 2 document. All reading pays from one allowance, so no arrangement of `$ref`s multiplies the work. */
export class OpenApiDocument {
  constructor(
    readonly root: Values,
    private room = mostCharacters,
  ) {}

  spend(characters: number): void {
    this.room -= characters;
    if (this.room >= 0) return;
    throw documentFault(
      `It comes to over ${mostCharacters} characters. Keep only the operations you need, by naming them in "operations".`,
    );
  }

  resolve(value: unknown, hops = 0): Values {
    this.spend(1);
    const { $ref } = objectAt(value);
    if (typeof $ref !== "string") return objectAt(value);
    if (hops === mostRefHops) throw documentFault(`The $ref "${$ref}" leads in a circle.`);
    this.spend($ref.length);
    return this.resolve(this.lookUp($ref), hops + 1);
  }

  /** As `resolve`, for a schema. A `$ref` that leads nowhere says nothing of it, and is no fault. */
  peek(value: unknown): Values {
    try {
      return this.resolve(value);
    } catch (error) {
      if (this.room < 0) throw error;
      return {};
    }
  }

  lookUp(ref: string): unknown {
    if (!ref.startsWith("#/")) {
      throw documentFault(`The $ref "${ref}" leads outside the document. Bundle it into one file.`);
    }
    let value: unknown = this.root;
    for (const key of keysOf(ref)) {
      if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) {
        throw documentFault(`The $ref "${ref}" leads to nothing.`);
      }
      value = Reflect.get(value, key);
    }
    return value;
  }
}

export function keysOf(ref: string): string[] {
  const segments = ref.slice(2).split("/");
  return segments.map((segment) => unescapePercent(segment).replaceAll("~1", "/").replaceAll("~0", "~"));
}
