import { type Handler, Parser } from "htmlparser2";
import { type Block, unreadable } from "../document.js";
import { tableBlocks, unnamedRow } from "./table.js";

const deepest = 5000;
const widestSpan = 100;
const unread = /^(script|style|template|noscript|svg|iframe|select|nav|dialog)$/;
const unreadRoles = /^(navigation|banner|contentinfo|search|dialog)$/;
const breaking =
  /^(h[1-6]|title|p|div|li|dt|dd|ul|ol|dl|pre|hr|blockquote|section|article|aside|main|header|footer|figure|figcaption|caption|details|summary|address|form|body)$/;

interface Table {
  rows: string[][];
  headed: boolean;
  /** The cells that reach down from a row above, by column. */
  spans: Map<number, { text: string; rows: number }>;
  cell?: { columns: number; rows: number };
}

/** A page's text without its scripts, navigation and hidden parts, and only that of `<main>` where it has any. */
export function readHtml(html: string, count: (size: number) => void, { firstRowIsHeader = false } = {}): Block[] {
  const page = new PageReader(count, firstRowIsHeader);
  new Parser(page, { recognizeSelfClosing: true }).end(html);
  return page.finish();
}

class PageReader implements Partial<Handler> {
  readonly #blocks: Block[] = [];
  readonly #inMain: Block[] = [];
  readonly #tables: Table[] = [];
  /** For each open element, what to do when it closes. */
  readonly #closers: ((() => void) | undefined)[] = [];
  readonly #depth = { unread: 0, main: 0, pre: 0 };
  #text = "";
  #bullet = "";
  #title = "";

  constructor(
    private readonly count: (size: number) => void,
    private readonly firstRowIsHeader: boolean,
  ) {}

  onopentag(name: string, attributes: Record<string, string>): void {
    if (this.#closers.length >= deepest) throw unreadable(`The HTML is nested more than ${deepest} elements deep.`);
    this.#closers.push(this.#depth.unread > 0 ? undefined : this.#open(name, attributes));
  }

  onclosetag(): void {
    this.#closers.pop()?.();
  }

  ontext(text: string): void {
    if (this.#depth.unread === 0) this.#text += this.#depth.pre > 0 ? text : text.replace(/\s+/g, " ");
  }

  finish(): Block[] {
    this.#flush();
    const blocks = this.#inMain.length > 0 ? this.#inMain : this.#blocks;
    const needsTitle = this.#title && blocks.length > 0 && !blocks.some((one) => "level" in one && one.level === 1);
    if (needsTitle) blocks.unshift({ kind: "heading", level: 1, text: this.#title });
    return blocks;
  }

  #open(name: string, attributes: Record<string, string>): (() => void) | undefined {
    if (isUnread(name, attributes)) return this.#within("unread");
    const table = this.#tables.at(-1);
    if (name === "br") this.#text += table?.cell ? " " : "\n";
    if (name === "table") return this.#openTable();
    if (table && name === "tr") table.rows.push([]);
    if (table && (name === "td" || name === "th")) return this.#openCell(table, name, attributes);

    const isMain = name === "main" || attributes.role === "main";
    if (!isMain && !breaking.test(name)) return undefined;
    this.#flush();
    if (name === "li") this.#bullet = "- ";
    const leave = isMain ? this.#within("main") : name === "pre" ? this.#within("pre") : undefined;
    return () => {
      if (name === "title") this.#title = this.#take();
      this.#flush(/^h\d$/.test(name) ? Number(name[1]) : undefined);
      if (name === "li") this.#bullet = "";
      leave?.();
    };
  }

  #within(what: "unread" | "main" | "pre"): () => void {
    this.#depth[what] += 1;
    return () => (this.#depth[what] -= 1);
  }

  #openTable(): () => void {
    // A table that holds another lays out the page, so what it holds is read as it comes.
    const outer = this.#tables.at(-1);
    if (outer) {
      this.#addRows(outer);
      outer.cell = undefined;
    }
    this.#flush();
    const table: Table = { rows: [], headed: this.firstRowIsHeader, spans: new Map() };
    this.#tables.push(table);
    return () => {
      this.#tables.pop();
      this.#addRows(table);
    };
  }

  #openCell(table: Table, name: string, { colspan, rowspan }: Record<string, string>): () => void {
    this.#flush();
    if (table.rows.length === 0) table.rows.push([]);
    // A header in a row beside data names that row, and not a column.
    if (table.rows.length === 1 && !this.firstRowIsHeader) table.headed = name === "th";
    table.cell = { columns: spanOf(colspan), rows: spanOf(rowspan) };
    return () => {
      const { cell } = table;
      const row = table.rows.at(-1);
      table.cell = undefined;
      if (!cell || !row) return this.#flush();
      const text = this.#take();
      this.count(cell.columns);
      for (let above = table.spans.get(row.length); above && above.rows-- > 0; above = table.spans.get(row.length)) {
        row.push(above.text);
      }
      if (cell.rows > 1) table.spans.set(row.length, { text, rows: cell.rows - 1 });
      row.push(text, ...Array<string>(cell.columns - 1).fill(name === "th" ? text : ""));
    };
  }

  #addRows(table: Table): void {
    const rows = table.rows.splice(0);
    const isGrid = table.headed && rows.some((row) => row.length > 1);
    if (isGrid) for (const block of tableBlocks(rows, this.count)) this.#add(block);
    else for (const row of rows) this.#add({ kind: "row", text: unnamedRow(row) });
  }

  #flush(level?: number): void {
    if (this.#tables.at(-1)?.cell) {
      this.#text += " ";
      return;
    }
    const text = this.#take();
    if (!text) return;
    this.#add(level ? { kind: "heading", level, text } : { kind: "paragraph", text: this.#bullet + text });
    this.#bullet = "";
  }

  #take(): string {
    const text = this.#text;
    this.#text = "";
    return this.#depth.pre > 0
      ? text.trim()
      : text
          .replace(/ +/g, " ")
          .replace(/ ?\n ?/g, "\n")
          .trim();
  }

  #add(block: Block): void {
    if (!block.text) return;
    this.#blocks.push(block);
    if (this.#depth.main > 0) this.#inMain.push(block);
  }
}

function isUnread(name: string, { role = "", hidden, style = "" }: Record<string, string>): boolean {
  if (name === "html" || name === "body") return false;
  return (
    unread.test(name) || unreadRoles.test(role) || hidden === "" || hidden === "hidden" || /display: ?none/.test(style)
  );
}

function spanOf(attribute: string | undefined): number {
  return Math.min(Math.max(Math.trunc(Number(attribute)) || 1, 1), widestSpan);
}
