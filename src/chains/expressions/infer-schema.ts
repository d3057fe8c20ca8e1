import type { JsonSchema } from "../../../schemas/json.js";
import { eitherSchema } from "../json-schema/combine.js";
import { typesOf } from "../json-schema/json-types.js";
import { propertySchema } from "../json-schema/keywords.js";
import { type Expression, literalText } from "./expression.js";
import { itemsOf, listOf, objectOf, scalarSchema, soleType, typed } from "./result-schemas.js";

/** The schema of a free name, `{}` when it is unknown. */
export type TypeOf = (name: string) => JsonSchema;

/** A schema that the expression's value fits whenever it has one. */
export function inferSchema(expression: Expression, typeOf: TypeOf, variables: JsonSchema[] = []): JsonSchema {
  const infer = (part: Expression) => inferSchema(part, typeOf, variables);
  switch (expression.kind) {
    case "literal":
      return scalarSchema(expression.value);
    case "name":
      return typeOf(expression.name);
    case "variable":
      return variables[expression.slot] ?? {};
    case "member": {
      const container = infer(expression.container);
      const field = literalText(expression.key);
      if (field === undefined) return itemsOf(container);
      return typesOf(container)?.includes("object") ? propertySchema(container, field) : {};
    }
    case "list":
      return listOf(eitherSchema(expression.items.map(infer)));
    case "object": {
      const known = expression.entries.flatMap(([key, value]): [string, JsonSchema][] => {
        const name = literalText(key);
        return name === undefined ? [] : [[name, infer(value)]];
      });
      return objectOf(known);
    }
    case "call": {
      const { gives } = expression.operation;
      return typeof gives === "function" ? gives(...expression.operands.map(infer)) : gives;
    }
    case "logic":
    case "has":
      return typed.boolean;
    case "conditional":
      return eitherSchema([infer(expression.whenTrue), infer(expression.whenFalse)]);
    case "optional":
      return eitherSchema([...expression.options, expression.otherwise].map(infer));
    case "bind":
      return inferSchema(expression.body, typeOf, [...variables, infer(expression.value)]);
    case "macro": {
      if (expression.name !== "map" && expression.name !== "filter") return typed.boolean;
      const range = infer(expression.range);
      const item = soleType(range) === "object" ? typed.string : itemsOf(range);
      return listOf(expression.result ? inferSchema(expression.result, typeOf, [...variables, item]) : item);
    }
  }
}
