import { asText, isObject } from "../../../../schemas/json.js";
import { percentEncode, refusal } from "../../../connectors/http/request.js";
import type { Style } from "./operations.js";

type Encode = (text: string) => string;

const delimiters: Record<string, string> = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };

/** What a document says nothing of: a list repeats its name, and an object is JSON. */
const plain: Style = { style: "plain", explode: true };

/** A value in a query or a form, as encoded names and values. A null is left out. */
export function pairsOf(name: string, value: unknown, given: Style | undefined, encode: Encode): [string, string][] {
  const { style, explode, allowReserved } = given ?? plain;
  // What would end the parameter, or be read as a space, is encoded even so.
  const text = (part: unknown) =>
    allowReserved
      ? encode(asText(part)).replace(/%(2F|3A|3F|40|24|2C|5B|5D)/g, decodeURIComponent)
      : encode(asText(part));
  if (value === null || value === undefined) return [];
  if (style === "deepObject") return nestedPairs(name, value).map(([key, part]) => [encode(key), text(part)]);
  if (typeof value !== "object" || style === "json") return [[encode(name), text(value)]];
  if (explode && Array.isArray(value)) return value.map((item) => [encode(name), text(item)]);
  if (style === "plain" && isObject(value)) return [[encode(name), text(value)]];
  if (explode) return Object.entries(value).flatMap(([key, part]) => pairsOf(key, part, undefined, encode));
  const parts = partsOf(value).map(text);
  return parts.length === 0 ? [] : [[encode(name), parts.join(delimiterOf(style, encode))]];
}

/** A value in a path or a header. */
export function joined(name: string, value: unknown, given: Style | undefined, encode: Encode = percentEncode): string {
  const text = (part: unknown) => encode(asText(part ?? ""));
  if (!given || given.style === "json") return text(value);
  const { style, explode } = given;
  const isNamed = explode && isObject(value);
  const parts = isNamed
    ? Object.entries(value).map(([key, part]) => `${text(key)}=${text(part)}`)
    : partsOf(value).map(text);
  if (style === "label") return `.${parts.join(explode ? "." : ",")}`;
  if (style !== "matrix") return parts.join(delimiterOf(style, encode));
  if (!explode) return `;${text(name)}=${parts.join(",")}`;
  return parts.map((part) => (isNamed ? `;${part}` : `;${text(name)}=${part}`)).join("");
}

function delimiterOf(style: string, encode: Encode): string {
  const delimiter = delimiters[style];
  return delimiter === undefined ? "," : encode(delimiter);
}

function partsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isObject(value) ? Object.entries(value).flatMap((entry) => (entry[1] === null ? [] : entry)) : [value];
}

/** `items[0][price]`, to any depth. */
function nestedPairs(name: string, value: unknown): [string, unknown][] {
  if (value === null) return [];
  if (typeof value !== "object") return [[name, value]];
  return Object.entries(value).flatMap(([key, part]) => {
    // It could pass for another field, such as a fixed one.
    if (/[[\]]/.test(key)) throw refusal(`A field of "${name}" has a bracket in its name. Nest objects instead.`);
    return nestedPairs(`${name}[${key}]`, part);
  });
}
