import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import type { Block, ReadContext } from "../document.js";
import { tableBlocks } from "../structure/table.js";
import { readHtml } from "./html/html.js";

const { utils } = new MarkdownIt();
const mostTableLines = 20_000;
const frontMatter = /^---[ \t]*\n([\w-]+:[\s\S]{0,10000}?)\n---[ \t]*(\n|$)/;

/** Only the structure is parsed. Emphasis, links and code stay as written, which a model reads well. */
export function readMarkdown(text: string, context: ReadContext): Block[] {
  const matter = frontMatter.exec(text);
  const blocks: Block[] = matter?.[1] ? [{ kind: "paragraph", text: matter[1] }] : [];
  let level = 0;
  let bullet = "";
  /** The next number of each open list. Markdown counts on from the first, whatever the others say. */
  const numbers: number[] = [];
  let rows: string[][] | undefined;

  eachToken(text.slice(matter?.[0].length), ({ type, tag, content, info, markup, attrs }) => {
    switch (type) {
      case "heading_open":
        level = Number(tag[1]);
        break;
      case "ordered_list_open":
        numbers.push(Number(attrs?.[0]?.[1] ?? 1));
        break;
      case "ordered_list_close":
        numbers.pop();
        break;
      case "list_item_open":
        bullet = info ? `${numbers.at(-1)}. ` : "- ";
        if (info) numbers.push((numbers.pop() ?? 0) + 1);
        break;
      case "tr_open":
        rows ??= [];
        rows.push([]);
        break;
      case "table_close":
        for (const block of tableBlocks(rows ?? [], context, rows?.[0]?.some(Boolean) ? 1 : "possible"))
          blocks.push(block);
        rows = undefined;
        break;
      case "fence":
      case "code_block":
        blocks.push({ kind: "paragraph", text: `${markup}${info}\n${content}${markup}` });
        break;
      case "html_block":
        for (const block of readHtml(content, context)) blocks.push(block);
        break;
      case "inline":
        if (rows) rows.at(-1)?.push(inline(content));
        else if (level) blocks.push({ kind: "heading", level, text: inline(content) });
        else blocks.push({ kind: "paragraph", text: bullet + inline(content) });
        [level, bullet] = [0, ""];
        break;
    }
  });
  return blocks;
}

/** Character references are decoded, except in code. */
function inline(content: string): string {
  return content.replace(/(`+)[^`]*\1|&#?\w{1,32};/g, (found, code) => (code ? found : utils.unescapeAll(found)));
}

/** A blank line ends HTML in Markdown, but a browser goes on with the table that it has opened. */
function wholeHtmlTable(state: StateBlock, start: number, end: number): boolean {
  const lineAt = (line: number) => state.getLines(line, line + 1, state.blkIndent, false);
  if (!/^ {0,3}<table[\s>]/i.test(lineAt(start))) return false;
  let [line, open] = [start, 0];
  do {
    for (const [, closes] of lineAt(line++).matchAll(/<(\/?)table\b/gi)) open += closes ? -1 : 1;
  } while (open > 0 && line < Math.min(end, start + mostTableLines));
  if (open > 0) return false;
  state.push("html_block", "", 0).content = state.getLines(start, line, state.blkIndent, true);
  state.line = line;
  return true;
}

/** Tokens are many times the size of their text, so each top-level block's are let go before the next is parsed. */
function eachToken(text: string, visit: (token: Token) => void): void {
  const parser = new MarkdownIt({ html: true }).disable(["inline", "text_join", "reference"]);
  parser.block.ruler.before("table", "hand-over", ({ level, tokens }) => {
    if (level === 0) tokens.splice(0).forEach(visit);
    return false;
  });
  parser.block.ruler.before("html_block", "html_table", wholeHtmlTable);
  parser.parse(text, {}).forEach(visit);
}
