import { isObject, type Values } from "../../../schemas/json.js";

const ignored = new Set([
  ...["$schema", "$id", "$comment", "$anchor", "$defs", "definitions"],
  ...["discriminator", "externalDocs", "xml", "nullable", "example"],
]);

/** One schema's own keywords as 2020-12 has them, from the habits of earlier drafts and of OpenAPI 3.0. */
export function modernise(written: Values): Map<string, unknown> {
  const keywords = new Map(
    Object.entries(written).filter(([key, value]) => value !== undefined && !ignored.has(key) && !key.startsWith("x-")),
  );
  const move = (from: string, to: string) => {
    if (keywords.has(from)) keywords.set(to, keywords.get(from));
    keywords.delete(from);
  };
  if (written.example !== undefined && !keywords.has("examples")) keywords.set("examples", [written.example]);
  if (written.nullable === true && written.type !== undefined) {
    keywords.set("type", [...new Set([written.type, "null"].flat())]);
    if (Array.isArray(written.enum) && !written.enum.includes(null)) keywords.set("enum", [...written.enum, null]);
  }
  if (Array.isArray(written.items) && !keywords.has("prefixItems")) {
    move("items", "prefixItems");
    move("additionalItems", "items");
  }
  keywords.delete("additionalItems");
  for (const side of ["Minimum", "Maximum"]) {
    const exclusive = written[`exclusive${side}`];
    if (typeof exclusive === "boolean") keywords.delete(`exclusive${side}`);
    if (exclusive === true) move(side.toLowerCase(), `exclusive${side}`);
  }
  if (isObject(written.dependencies) && !written.dependentRequired && !written.dependentSchemas) {
    const entries = Object.entries(written.dependencies);
    const names = entries.filter(([, dependent]) => Array.isArray(dependent));
    const schemas = entries.filter(([, dependent]) => !Array.isArray(dependent));
    if (names.length > 0) keywords.set("dependentRequired", Object.fromEntries(names));
    if (schemas.length > 0) keywords.set("dependentSchemas", Object.fromEntries(schemas));
    keywords.delete("dependencies");
  }
  return keywords;
}
