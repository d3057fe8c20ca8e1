import { isObject, type JsonSchema, pointerTo, type Values } from "../../../schemas/json.js";
import { compute, once } from "../../base/bounded/suspension.js";
import { computeElsewhere } from "../../base/threads/compute-elsewhere.js";
import { eitherSchema } from "../json-schema/combine.js";
import {
  type Compiled,
  compilePlaceholder,
  type PlaceholderContext,
  report,
  type TemplateFindings,
} from "./compile-placeholder.js";
import { type Bindings, Evaluation, fail, memberOf, setField } from "./evaluation.js";
import type { TypeOf } from "./infer-schema.js";
import { listOf, objectOf, scalarSchema, typed } from "./result-schemas.js";
import { type Scanned, scanTemplate } from "./scan-template.js";

export type { Read } from "./compile-placeholder.js";
export type { Bindings, TypeOf };

export interface Template<Value> extends TemplateFindings {
  /** Every result fits it; `{}` where nothing can be known. */
  schema: JsonSchema;
  /**
   * Throws `expression_failed`, or `missing_input` for a free name that is absent. Not to be called when there are
   * faults. A result shares structure with the spec and the bindings, so none of them may be changed afterwards.
   */
  render(bindings: Bindings): Value;
}

/** A part with no placeholder in it needs no evaluation. */
type Part<Value> = Compiled<Value> | { schema: JsonSchema; constant: Value };

type Encode = (text: string) => string;

const noFindings = (): TemplateFindings => ({ reads: [], faults: [], usesClock: false });

/** A template that always gives text. `encode` is applied to each inserted value. */
export function compileText(source: string, pointer: string, typeOf: TypeOf, encode?: Encode): Template<string> {
  const findings = once(noFindings);
  const context = { source, pointer, typeOf, findings, seen: once(() => new Set<string>()) };
  return asTemplate(
    textPart(
      once(() => scanTemplate(source)),
      context,
      encode,
    ),
    findings,
    encode ? undefined : { source, pointer, isText: true },
  );
}

/** Templates at any depth of a value. A string that is exactly one placeholder keeps its value's type. */
export function compileData(value: unknown, pointer: string, typeOf: TypeOf): Template<unknown> {
  const findings = once(noFindings);
  return asTemplate(dataPart(value, pointer, typeOf, findings), findings, { source: value, pointer, isText: false });
}

/** The text before the first placeholder. */
export function literalPrefix(source: string): string {
  const opener = source.indexOf("{{");
  return opener < 0 ? source : source.slice(0, opener);
}

/** All that another thread needs to compile a template again. */
interface Written {
  source: unknown;
  pointer: string;
  isText: boolean;
}

const onAnotherThread = { module: "src/chains/expressions/template.js", name: "renderWritten" };

export function renderWritten({ source, pointer, isText }: Written, values: Values, now: number): unknown {
  const template = isText ? compileText(String(source), pointer, () => ({})) : compileData(source, pointer, () => ({}));
  return template.render({ lookup: (name) => memberOf(values, name), now: () => now });
}

function asTemplate<Value>(
  part: Part<Value>,
  findings: TemplateFindings,
  written: Written | undefined,
): Template<Value> {
  const { schema } = part;
  if ("constant" in part) return { ...findings, schema, render: () => part.constant };
  const names = [...new Set(findings.reads.flatMap(({ path }) => path.slice(0, 1)))];
  const here = (bindings: Bindings) => part.evaluate(new Evaluation(bindings, names));
  const elsewhere = (bindings: Bindings, signal: AbortSignal) => {
    const values = Object.fromEntries(names.map((name) => [name, bindings.lookup(name)]));
    return computeElsewhere<Value>(onAnotherThread, [written, values, bindings.now()], signal);
  };
  const anywhere = (bindings: Bindings) =>
    compute(
      () => here(bindings),
      (signal) => elsewhere(bindings, signal),
    );
  return { ...findings, schema, render: written ? anywhere : here };
}

function textPart(
  { placeholders, tail, unclosedAt }: Scanned,
  context: PlaceholderContext,
  encode?: Encode,
): Part<string> {
  const insert = (value: unknown, evaluation: Evaluation) => {
    const text = evaluation.text(value);
    return evaluation.keep(encode ? encoded(text, encode, evaluation) : text);
  };
  const pieces = placeholders.map((placeholder) => ({
    before: placeholder.before,
    evaluate: once(() => compilePlaceholder(placeholder, context, insert).evaluate),
  }));
  if (unclosedAt !== undefined) {
    const advice = `Close it with "}}", after any quote or brace inside it, or write {{ '{{' }} for the text itself.`;
    report(context, unclosedAt, 'Nothing closes the "{{"', advice);
  }
  if (pieces.length === 0) return { schema: typed.string, constant: tail };
  return {
    schema: typed.string,
    evaluate(evaluation) {
      let text = "";
      for (const piece of pieces) text += piece.before + piece.evaluate(evaluation);
      return text + tail;
    },
  };
}

function encoded(text: string, encode: Encode, evaluation: Evaluation): string {
  evaluation.spend(text.length * 2);
  try {
    return encode(text);
  } catch (error) {
    if (error instanceof URIError) fail(() => "the text holds half of a surrogate pair, which cannot be encoded");
    throw error;
  }
}

function dataPart(value: unknown, pointer: string, typeOf: TypeOf, findings: TemplateFindings): Part<unknown> {
  const partAt = (key: string | number, child: unknown) =>
    once(() => dataPart(child, pointerTo(pointer, key), typeOf, findings));
  if (Array.isArray(value))
    return listPart(
      value,
      value.map((item, index) => partAt(index, item)),
    );
  if (isObject(value))
    return objectPart(
      value,
      Object.entries(value).map(([key, child]) => [key, partAt(key, child)]),
    );
  if (typeof value !== "string" || !value.includes("{{")) return { schema: scalarSchema(value), constant: value };

  const context = { source: value, pointer, typeOf, findings, seen: once(() => new Set<string>()) };
  const scanned = once(() => scanTemplate(value));
  const [only] = scanned.placeholders;
  if (scanned.placeholders.length !== 1 || only?.before !== "" || scanned.tail !== "")
    return textPart(scanned, context);
  return compilePlaceholder(only, context, (result, evaluation) => evaluation.keep(result));
}

function listPart(written: unknown[], items: Part<unknown>[]): Part<unknown> {
  const schema = listOf(eitherSchema(items.map((item) => item.schema)));
  if (items.every((item) => "constant" in item)) return { schema, constant: written };
  return { schema, evaluate: (evaluation) => items.map((item) => evaluatePart(item, evaluation)) };
}

function objectPart(written: Values, fields: [string, Part<unknown>][]): Part<unknown> {
  const schema = objectOf(fields.map(([key, field]) => [key, field.schema]));
  if (fields.every(([, field]) => "constant" in field)) return { schema, constant: written };
  return {
    schema,
    evaluate(evaluation) {
      const object: Values = {};
      for (const [key, field] of fields) setField(object, key, evaluatePart(field, evaluation));
      return object;
    },
  };
}

function evaluatePart(part: Part<unknown>, evaluation: Evaluation): unknown {
  return "constant" in part ? part.constant : part.evaluate(evaluation);
}
