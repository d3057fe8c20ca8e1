import type { JsonSchema } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { OutOfBounds } from "../../base/bounded/work.js";
import { ChainyardError, type Fault } from "../../base/errors.js";
import { quote, shorten } from "../json-schema/json-types.js";
import { compileExpression } from "./compile-expression.js";
import { type Evaluate, type Evaluation, EvaluationFailure } from "./evaluation.js";
import { SyntaxProblem } from "./expression.js";
import { findReads } from "./find-reads.js";
import { inferSchema, type TypeOf } from "./infer-schema.js";
import { parseExpression } from "./parse-expression.js";
import type { Placeholder } from "./scan-template.js";

/** A free name and the literal fields read from it: `steps.a["b"].c` is ["steps","a","b","c"]. */
export interface Read {
  path: string[];
  pointer: string;
  /** The length of the longest prefix of `path` that has been tested for here (0: none). */
  tested: number;
}

/** What compiling a template finds out, gathered over all its strings. */
export interface TemplateFindings {
  reads: Read[];
  faults: Fault[];
  usesClock: boolean;
}

/** One string of a template. */
export interface PlaceholderContext {
  source: string;
  pointer: string;
  typeOf: TypeOf;
  findings: TemplateFindings;
  /** The reads already reported for this string. */
  seen: Set<string>;
}

export interface Compiled<Value> {
  schema: JsonSchema;
  evaluate(evaluation: Evaluation): Value;
}

const mostFaults = 20;

/** `finish` makes the expression's value into what the template needs, and its failures are the placeholder's too. */
export function compilePlaceholder<Value>(
  placeholder: Placeholder,
  context: PlaceholderContext,
  finish: (value: unknown, evaluation: Evaluation) => Value,
): Compiled<Value> {
  const { schema, evaluate } = analyse(placeholder, context);
  const { pointer } = context;
  return {
    schema,
    evaluate(evaluation) {
      try {
        return finish(evaluate(evaluation), evaluation);
      } catch (error) {
        throw explained(error, `${show(placeholder)}${pointer ? ` at ${pointer}` : ""}`);
      }
    },
  };
}

function analyse(placeholder: Placeholder, context: PlaceholderContext): { schema: JsonSchema; evaluate: Evaluate } {
  const { findings, pointer, seen } = context;
  try {
    if (findings.faults.length < mostFaults) {
      const expression = parseExpression(placeholder.expression);
      const { paths, usesClock } = findReads(expression);
      findings.usesClock ||= usesClock;
      for (const { path, tested } of paths) {
        const key = toJson([path, tested]);
        if (!seen.has(key)) findings.reads.push({ path, pointer, tested });
        seen.add(key);
      }
      return { schema: inferSchema(expression, context.typeOf), evaluate: compileExpression(expression) };
    }
  } catch (error) {
    if (!(error instanceof SyntaxProblem)) throw error;
    report(context, placeholder.offset + error.offset, `${show(placeholder)} is not valid`, error.message);
  }
  return { schema: {}, evaluate: () => null };
}

export function report(
  { source, pointer, findings }: PlaceholderContext,
  offset: number,
  what: string,
  why: string,
): void {
  if (findings.faults.length >= mostFaults) return;
  const lines = source.slice(0, offset).split("\n");
  const column = `column ${(lines.at(-1)?.length ?? 0) + 1}`;
  const place = source.includes("\n") ? `line ${lines.length}, ${column}` : column;
  findings.faults.push({ path: pointer, code: "invalid_expression", message: `${what} at ${place}. ${why}` });
}

const show = ({ expression }: Placeholder) => `{{ ${shorten(expression, 120)} }}`;

function explained(error: unknown, subject: string): unknown {
  if (error instanceof OutOfBounds) return new ChainyardError("expression_failed", `${subject} ${error.reason}.`);
  if (!(error instanceof EvaluationFailure)) return error;
  if (error.absentName !== undefined) {
    return new ChainyardError("missing_input", `${subject} reads ${quote(error.absentName)}, which was not given.`);
  }
  return new ChainyardError("expression_failed", `${subject} failed: ${error.explain().replace(/[^.?]$/, "$&.")}`);
}
