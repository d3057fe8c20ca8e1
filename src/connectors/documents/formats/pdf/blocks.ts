import { type Block, heading, paragraph, type ReadContext } from "../../document.js";
import { mergedTableBlocks } from "../../structure/table.js";
import { alignedTableAt } from "./aligned-tables.js";
import { flowsOf } from "./columns.js";
import { continued, headerOf } from "./continued-tables.js";
import type { JoinLines } from "./join-lines.js";
import { groupsOf, leading, leftOf, type PageText, type Row, rightOf, type Table } from "./page.js";
import { isMostlyRightToLeft } from "./right-to-left.js";
import { listLabel, textOf } from "./rows.js";

const longestHeading = 120;
const sentenceEnd = /[.!?:。！？؟]["'”’)]?(\ufdd0[^\ufdd2]*\ufdd2)?(\s+|$)/;
const endsSentence = new RegExp(`${sentenceEnd.source}$`);

/** Turns pages into blocks, and carries a sentence or a table's header over from one column or page to the next. */
export class BlockWriter {
  readonly blocks: Block[] = [];
  #page = 0;
  /** The last paragraph of body text, while its sentence is unfinished. */
  #open: Block | undefined;
  /** The table that the page before ended with. */
  #table: { table: Table; page: number } | undefined;
  /** How far down the latest page its text goes. */
  #bottom = 0;
  /** The page before had much room left, so it was ended on purpose. */
  #followsBreak = false;

  constructor(
    private readonly bodySize: number,
    private readonly joinLines: JoinLines,
    private readonly context: ReadContext,
  ) {}

  addPage({ spans, asides, height }: PageText): void {
    this.#page++;
    const bottom = spans.reduce((most, span) => Math.max(most, span.table?.bottom ?? span.baseline), -Infinity);
    this.#followsBreak = bottom - this.#bottom > height / 3;
    this.#bottom = bottom;
    for (const rows of flowsOf(spans)) {
      let lines: Row[] = [];
      for (let index = 0; index < rows.length; ) {
        const ruled = rows[index]?.[0].table;
        const found = ruled ? { table: ruled, length: 1 } : alignedTableAt(rows, index);
        if (found) {
          this.#addLines(lines);
          this.#addTable(found.table);
          lines = [];
        } else lines.push(...rows.slice(index, index + 1));
        index += found?.length ?? 1;
      }
      this.#addLines(lines);
    }
    for (const text of asides) this.#add(paragraph(text));
  }

  #add(block: Block): Block {
    this.blocks.push(Object.assign(block, { page: this.#page }));
    return block;
  }

  /** A gap, a change of size or a list's next item ends a paragraph, and a large short one is a heading. */
  #addLines(rows: Row[]): void {
    const sizeOf = (row: Row) => row.reduce((a, b) => (b.text.length > a.text.length ? b : a)).size;
    const gaps = rows
      .slice(1)
      .map((row, index) => leading(rows[index] ?? row, row))
      .sort((a, b) => a - b);
    const widest = Math.min(
      Math.max((gaps[Math.floor(gaps.length / 4)] ?? 0) * 1.25, 1.7),
      gaps.length > 3 ? 2.6 : 1.7,
    );
    const edge = rightOf(rows.flat());
    const start = leftOf(rows.flat());
    // A line was ended on purpose where the next one's first word would have fitted.
    const isShort = (row: Row, [next]: Row) => {
      const word = ((next.right - next.left) * (/^\S{1,20}/.exec(next.text)?.[0].length ?? 0)) / next.text.length;
      return rightOf(row) - leftOf(row) + word + next.size * 2 < edge - start || row.length > 1;
    };
    const isApart = (before: Row, row: Row) =>
      Math.abs(sizeOf(before) - sizeOf(row)) > 0.8 ||
      leading(before, row) > widest ||
      row[0].text.startsWith("\ufdd0") ||
      (listLabel.test(row[0].text) &&
        (isShort(before, row) || /[.:;]$/.test(textOf(before)) || /^[^\w([]/.test(row[0].text)));

    // Korean may break inside a word. Such a line has no space at its end, where others have.
    const endsWithSpace = (row: Row) => row.at(-1)?.spaceEnd !== undefined;
    const drawsSpaces = rows.some(endsWithSpace);
    const separator = (before: Row, line: Row, next: string) => {
      const isHalfEmpty = rightOf(before) - leftOf(before) < (edge - start) / 2 && !/-$/.test(textOf(before));
      if (isShort(before, line) && (isHalfEmpty || !/^\p{Ll}/u.test(next))) return "\n";
      return drawsSpaces && !endsWithSpace(before) && /^[가-힣]{2}$/.test(textOf(before).slice(-1) + next.charAt(0))
        ? ""
        : " ";
    };

    for (const [index, lines] of groupsOf(rows, isApart).entries()) {
      const text = lines.reduce((text, line, at) => {
        const [next, before] = [textOf(line), lines[at - 1]];
        return before ? this.joinLines(text, next, separator(before, line, next)) : next;
      }, "");
      const scale = sizeOf(lines[0]) / this.bodySize;
      this.#table = undefined;
      if (scale < 1.2 || text.length > longestHeading || (lines.length > 2 && /\d/.test(text)) || !/\p{L}/u.test(text))
        this.#addParagraph(text, scale > 0.93, index === 0);
      else {
        this.#add(heading(scale >= 1.6 ? 1 : 2, text.replaceAll("\n", " ")));
        this.#open = undefined;
      }
    }
  }

  /** A sentence is kept whole, on the page where it starts. */
  #addParagraph(whole: string, isBody: boolean, isAtTop: boolean): void {
    let [text, block] = [whole, this.#open];
    const isCutProse = text.length > 60 && /\S.{120}[\p{Ll},]$/su.test(block?.text.slice(-130) ?? "");
    const goesOn =
      isCutProse ||
      /^\p{Ll}/u.test(text) ||
      (/^[\p{Lo}\d]/u.test(text) && /(\p{Lo}| \p{Ll}{1,4})$/u.test(block?.text.slice(-6) ?? ""));
    if (block && isBody && isAtTop && goesOn && !listLabel.test(text)) {
      const end = block.page === this.#page ? undefined : sentenceEnd.exec(text);
      const length = end ? end.index + end[0].length : text.length;
      block.text = this.joinLines(block.text, text.slice(0, length));
      text = text.slice(length);
    }
    if (text) block = this.#add(paragraph(text));
    const isOpen =
      block && block.text.length > 25 && (block.page ?? 0) >= this.#page && !endsSentence.test(block.text.slice(-30));
    if (isBody) this.#open = isOpen ? block : undefined;
  }

  #addTable(found: Table): void {
    const rows = found.rows.map((row) =>
      row.map((cell) => ({ ...cell, text: cell.text.split("\n").reduce((text, line) => this.joinLines(text, line)) })),
    );
    const own = { ...found, rows };
    const before = this.#table?.page === this.#page - 1 ? this.#table.table : undefined;
    const table = (before && !this.#followsBreak && continued(before, own)) || own;
    const isMirrored = isMostlyRightToLeft(
      rows
        .flat()
        .map(({ text }) => text)
        .join(""),
    );
    const blocks = mergedTableBlocks(isMirrored ? table.rows.map((row) => row.toReversed()) : table.rows, this.context);
    for (const block of blocks) this.#add(block);
    const names = headerOf(table)
      .flat()
      .filter(({ text }) => text);
    const isNamed = names.some(({ text }) => blocks.at(-1)?.text.includes(`${text}: `));
    if (before && !isNamed)
      this.context.warn(
        "A table with no header was not taken for the rest of the one before it, on these pages",
        this.#page,
      );
    this.#table = isNamed ? { table, page: this.#page } : undefined;
    this.#open = undefined;
  }
}
