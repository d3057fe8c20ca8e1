import { createRequire } from "node:module";
import type * as Cel from "@marcbachmann/cel-js";
import { shorten } from "../json-schema/json-types.js";
import { type Expression, SyntaxProblem } from "./expression.js";
import { resolveTree } from "./resolve-tree.js";

const longest = 65_536;
const limits = { maxAstNodes: 5000, maxDepth: 100, maxListElements: 5000, maxMapEntries: 2500 };
const plainPath = /^(?!(?:true|false|null|in)\b)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*){0,16}$/;

let parser: { environment: Cel.Environment; ParseError: typeof Cel.ParseError } | undefined;

/** Throws a SyntaxProblem. Most placeholders are a plain `a.b.c`, for which the parser is not even loaded. */
export function parseExpression(source: string): Expression {
  if (source === "") throw new SyntaxProblem("The placeholder is empty.", 0);
  if (source.length > longest) throw new SyntaxProblem(`The expression is longer than ${longest} characters.`, 0);
  if (!plainPath.test(source)) return resolveTree(parse(source));
  const [name = "", ...fields] = source.split(".");
  return fields.reduce<Expression>(
    (container, value) => ({ kind: "member", container, key: { kind: "literal", value } }),
    { kind: "name", name },
  );
}

function parse(source: string): Cel.ASTNode {
  parser ??= loadParser();
  try {
    return parser.environment.parse(source).ast;
  } catch (error) {
    // The parser's own limit on depth does not count a run of `!` or `-`.
    if (error instanceof RangeError) throw new SyntaxProblem("The expression is nested too deeply.", 0);
    if (!(error instanceof parser.ParseError)) throw error;
    const cause = error.summary.endsWith("EOF") ? "It ends too soon" : shorten(error.summary, 120);
    throw new SyntaxProblem(`${cause}.`, error.range?.start ?? 0);
  }
}

function loadParser() {
  // Checking is synchronous, so the first use cannot await an import.
  const { Environment, ParseError }: typeof Cel = createRequire(import.meta.url)("@marcbachmann/cel-js");
  return { environment: new Environment({ enableOptionalTypes: true, limits }), ParseError };
}
