import { scanTemplate } from "../../chains/expressions/scan-template.js";
import { paragraphs } from "../../chains/prompts/form.js";

/** A template that gives this very text, whatever is written after it. */
export function asLiteral(text: string): string {
  return text.replace(/\{{2,}|\{$/g, (braces) => `{{ '${braces}' }}`);
}

/**
 * A model's rewrite of a template, as a template with just the original's placeholders. Any other braces may have come from a
 * case, so they stay text. The line of a placeholder that the rewrite lost is added at the end.
 */
export function withPlaceholdersOf(original: string, rewrite: string): string {
  const unused = placeholdersIn(original);
  let [template, rest] = ["", rewrite];
  for (;;) {
    const found = unused
      .map(({ text }, index) => ({ text, index, at: rest.indexOf(text) }))
      .filter(({ at }) => at >= 0);
    const [next] = found.sort((a, b) => a.at - b.at);
    if (!next) break;
    template += asLiteral(rest.slice(0, next.at)) + next.text;
    rest = rest.slice(next.at + next.text.length);
    unused.splice(next.index, 1);
  }
  const lost = unused.filter(({ text }) => !template.includes(text) && !/^\{\{ '\{+' \}\}$/.test(text));
  return paragraphs(template + asLiteral(rest), [...new Set(lost.map(({ line }) => line))].join("\n"));
}

/** Each placeholder as it is written, with its line. */
function placeholdersIn(source: string): { text: string; line: string }[] {
  const lines: { line: string; texts: string[] }[] = [];
  let [current, start]: [(typeof lines)[number], number] = [{ line: "", texts: [] }, 0];
  const addText = (text: string) => {
    for (const [index, piece] of text.split("\n").entries()) {
      if (index > 0) current = { line: "", texts: [] };
      current.line += piece;
    }
    start += text.length;
  };
  const { placeholders, tail } = scanTemplate(source);
  for (const { before, expression, offset } of placeholders) {
    addText(before);
    const text = source.slice(start, source.indexOf("}}", offset + expression.length) + 2);
    if (current.texts.push(text) === 1) lines.push(current);
    current.line += text;
    start += text.length;
  }
  addText(tail);
  return lines.flatMap(({ line, texts }) => texts.map((text) => ({ text, line })));
}
