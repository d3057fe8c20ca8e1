import { tooDeep } from "./position.js";

export const yamlAdvice = {
  template: 'YAML reads an unquoted {{ as a nested map; put the value in quotes, as in "{{input}}"',
  tag: "YAML reads ! as the start of a tag; put the value in quotes",
  alias: "YAML reads * as an alias, and this one has no anchor; put the value in quotes",
  noBreakAfterKey: "a no-break space follows this key's colon; use a plain one",
  noBreakSpace: "this line is indented with no-break spaces; use plain ones",
};

/** What the line that failed looks like tells more than where the parser gave up. */
const adviceByLine: [RegExp, string][] = [
  [/^ *\t/, "YAML is indented with spaces, not tabs"],
  [/^ *\u00a0/, yamlAdvice.noBreakSpace],
  [/^[^"']*:\u00a0/, yamlAdvice.noBreakAfterKey],
  [/^ *\/\//, "a YAML comment starts with #"],
  [/(^ *|[:-] +)\{\{/, yamlAdvice.template],
  [/[:-] +[{[][^"']*(\$\{|\{\{)/, "inside { } or [ ], a value that holds braces needs quotes"],
  [/^[^:]*: +[@`%]/, "a value cannot start with this character; put it in quotes"],
  [/^[^:]*: +[^\s"'{[].*:( |$)/, 'a value cannot hold ": " as it is; put quotes around text that holds ": "'],
];

const adviceByReason: [RegExp, string][] = [
  [/escape|hexadecimal/, "this backslash starts no escape; write \\\\ for a backslash, or use single quotes"],
  [/\btag\b/, yamlAdvice.tag],
  [/alias/, yamlAdvice.alias],
  [/quoted scalar/, "a quote is never closed"],
  [/within a flow collection/, "a [ or { is never closed"],
  [/deficient indentation/, "a quote or bracket above is never closed, or this line is indented too little"],
  [/bad indentation/, "this does not line up with the entries above it; check the indentation and the quotes"],
  [/multiline key|expected ':'/, 'expected "key: value", with a space after the colon'],
];

/** A first key with a no-break space after its colon is read as text, so the parser gives up only at a later key. */
export function yamlFaultOffset(text: string, gaveUpAt: number): number {
  const firstKey = /^[^\s#:]+:(\s)/m.exec(text.slice(0, gaveUpAt));
  return firstKey?.[1] === "\u00a0" ? firstKey.index : gaveUpAt;
}

/** The parser's reason in plainer words. Those that quote the text, which may hold a secret, are all replaced. */
export function yamlReason(reason: string, text: string, offset: number, maxDepth: number): string {
  if (reason.includes("maxDepth")) return tooDeep(maxDepth);
  const start = text.lastIndexOf("\n", offset - 1) + 1;
  const line = text.slice(start, start + 500).split("\n")[0] ?? "";
  if (text.startsWith("```")) return "it starts with a Markdown fence; remove that, and the one that closes it";
  const advice =
    adviceByLine.find(([shape]) => shape.test(line)) ?? adviceByReason.find(([words]) => words.test(reason));
  return advice?.[1] ?? reason;
}
