import { createRequire } from "node:module";
import type { CST, Document, ErrorCode } from "yaml";
import { syntaxError, tooDeep } from "./position.js";

/** The parser's time goes by tokens, not bytes. This many is some 20,000 lines of ordinary YAML. */
export const mostYamlTokens = 150_000;

export const quoteTemplate = 'YAML reads an unquoted {{ as a nested map; put the value in quotes, as in "{{input}}"';

const reasons: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: "YAML is indented with spaces, not tabs",
  BLOCK_AS_IMPLICIT_KEY: 'a key cannot start here; check the indentation, and put quotes around text that holds ": "',
  MULTILINE_IMPLICIT_KEY: 'a key must be on one line; check the indentation, and that it is followed by ": "',
  BAD_DQ_ESCAPE: "this backslash starts no escape; write \\\\ for a backslash, or use single quotes",
  BAD_SCALAR_START: "a value cannot start with this character; put it in quotes",
  TAG_RESOLVE_FAILED: "YAML reads ! as the start of a tag; put the value in quotes",
};

/** The library takes longer to load than most requests take to answer, and many services never see YAML. */
export function yamlLibrary(): typeof import("yaml") {
  return createRequire(import.meta.url)("yaml");
}

/** YAML's syntax trees, in bounded time and depth. Duplicate keys and aliases are left to the caller. */
export function yamlTrees(text: string, maxDepth: number): Document.Parsed[] {
  const { Composer } = yamlLibrary();
  // The library's own check for duplicate keys is quadratic.
  const composer = new Composer({ schema: "core", resolveKnownTags: false, uniqueKeys: false });
  const tokens = tokensOf(text, maxDepth);
  const stackTraceLimit = Error.stackTraceLimit;
  // It makes an Error for every mistake, and a text can be nothing but mistakes.
  Error.stackTraceLimit = 0;
  let documents: Document.Parsed[];
  try {
    documents = [...composer.compose(tokens, true, text.length)];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
  const error = documents.find(({ errors }) => errors.length > 0)?.errors[0];
  if (error) throw syntaxError("YAML", text, error.pos[0], reasonFor(text, error.pos[0], error.code, error.message));
  return documents;
}

function tokensOf(text: string, maxDepth: number): CST.Token[] {
  const { Lexer, Parser } = yamlLibrary();
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (tokens.at(-1)?.type === "error") return tokens;
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > maxDepth + 2) throw syntaxError("YAML", text, parser.offset - 1, tooDeep(maxDepth));
    if (++count > mostYamlTokens) {
      const reason = `it has more than ${mostYamlTokens} tokens, which is slow to read; send it as JSON`;
      throw syntaxError("YAML", text, parser.offset, reason);
    }
  }
  return [...tokens, ...parser.end()];
}

function reasonFor(text: string, offset: number, code: ErrorCode, message: string): string {
  const end = text.indexOf("\n", offset);
  const line = text.slice(text.lastIndexOf("\n", offset - 1) + 1, end === -1 ? undefined : end).slice(0, 1000);
  if (/^ *\t/.test(line)) return `${reasons.TAB_AS_INDENT}`;
  if (/(^ *|[:-] +)\{\{/.test(line)) return quoteTemplate;
  if (/[{[][^"']*(\$\{|\{\{)/.test(line)) return "inside { } or [ ], a value that holds braces needs quotes";
  if (/^ *\u00a0/.test(line)) return "this line is indented with no-break spaces; use plain ones";
  if (/^ *\/\//.test(line)) return "a YAML comment starts with #";
  // What follows a colon in the library's message is the text itself.
  return reasons[code] ?? message.replace(/: .*/s, "").replace(/^[A-Z](?=[a-z])/, (first) => first.toLowerCase());
}
