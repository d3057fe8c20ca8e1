import MarkdownIt, { type Token } from "markdown-it";
import type { Block } from "../document.js";
import { readHtml } from "./html.js";
import { tableBlocks } from "./table.js";

const frontMatter = /^---[ \t]*\n([\w-]+:[\s\S]{0,10000}?)\n---[ \t]*(\n|$)/;

/** Only the structure is parsed. Emphasis, links and code stay as written, which a model reads well. */
export function readMarkdown(text: string, count: (size: number) => void): Block[] {
  const matter = frontMatter.exec(text);
  const blocks: Block[] = matter?.[1] ? [{ kind: "paragraph", text: matter[1] }] : [];
  let level = 0;
  let bullet = "";
  let rows: string[][] | undefined;

  eachToken(text.slice(matter?.[0].length), ({ type, tag, content, info, markup }) => {
    switch (type) {
      case "heading_open":
        level = Number(tag[1]);
        break;
      case "list_item_open":
        bullet = info ? `${info}. ` : "- ";
        break;
      case "tr_open":
        rows ??= [];
        rows.push([]);
        break;
      case "table_close":
        for (const block of tableBlocks(rows ?? [], count, true)) blocks.push(block);
        rows = undefined;
        break;
      case "fence":
      case "code_block":
        blocks.push({ kind: "paragraph", text: `${markup}${info}\n${content}${markup}` });
        break;
      case "html_block":
        for (const block of readHtml(content, count)) blocks.push(block);
        break;
      case "inline":
        if (rows) rows.at(-1)?.push(content);
        else if (level) blocks.push({ kind: "heading", level, text: content });
        else blocks.push({ kind: "paragraph", text: bullet + content });
        [level, bullet] = [0, ""];
        break;
    }
  });
  return blocks;
}

/** Tokens are many times the size of their text, so each top-level block's are let go before the next is parsed. */
function eachToken(text: string, visit: (token: Token) => void): void {
  const parser = new MarkdownIt({ html: true }).disable(["inline", "text_join", "reference"]);
  parser.block.ruler.before("table", "hand-over", ({ level, tokens }) => {
    if (level === 0) tokens.splice(0).forEach(visit);
    return false;
  });
  parser.parse(text, {}).forEach(visit);
}
