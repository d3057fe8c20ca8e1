import { type Block, heading, paragraph, type ReadContext } from "../../document.js";
import { drawingBlocks, pictureText } from "../../office/drawing.js";
import { openPackage, type Part } from "../../office/package.js";
import type { XmlElement } from "../../office/xml.js";
import { type Cell, mergedTableBlocks } from "../../structure/table.js";
import { controlText, inlineText } from "./inline.js";
import { Numbering } from "./numbering.js";
import { Styles } from "./styles.js";

/** Headers and footers come first, once each. A footnote follows the paragraph or the table that refers to it. */
export function readDocx(bytes: Uint8Array, context: ReadContext): Block[] {
  const main = openPackage(bytes, "word/document.xml", context.unpackedBytes);
  const reader = new BodyReader(main, context);
  const margins = ["header", "footer"].flatMap((type) => main.related(type)).flatMap((part) => reader.read(part));
  const once = new Map(margins.filter(({ text }) => /\p{L}|\d{4}/u.test(text)).map((block) => [block.text, block]));
  const comments = main
    .related("comments")
    .flatMap((part) => reader.read(part))
    .filter(({ text }) => text.trim());
  return [
    ...once.values(),
    ...reader.read(main),
    ...(comments.length > 0 ? [heading(1, "Comments"), ...comments] : []),
  ];
}

class BodyReader {
  readonly #styles: Styles;
  readonly #numbering: Numbering;
  /** By the name of the element that refers to one, and its id. */
  readonly #notes = new Map<string, XmlElement>();
  readonly #notesSeen = { footnoteReference: 0, endnoteReference: 0 };
  #waitingNotes: Block[] = [];
  #part: Part;

  constructor(
    main: Part,
    private readonly context: ReadContext,
  ) {
    this.#part = main;
    this.#styles = new Styles(main.relatedXml("styles"));
    this.#numbering = new Numbering(main.relatedXml("numbering"), this.#styles);
    for (const note of ["footnotes", "endnotes"].flatMap((type) => main.relatedXml(type).children)) {
      this.#notes.set(`${note.name}Reference ${note.attributes.id}`, note);
    }
  }

  read(part: Part): Block[] {
    this.#part = part;
    const root = part.xml();
    return (root.child("body") ?? root).children.flatMap((child) => [
      ...this.#blocksOf(child),
      ...this.#waitingNotes.splice(0),
    ]);
  }

  #blocksOf(element: XmlElement): Block[] {
    if (element.name === "p") return this.#paragraph(element);
    if (element.name === "tbl") return this.#table(element);
    if (element.name === "altChunk") this.context.warn("Embedded objects were not read");
    if (element.name === "del" || element.name === "moveFrom") return [];
    const shown = element.name === "sdt" && element.child("sdtPr", "checkbox") ? controlText(element) : undefined;
    return shown ? [paragraph(shown)] : element.children.flatMap((child) => this.#blocksOf(child));
  }

  #paragraph(element: XmlElement): Block[] {
    const drawings: XmlElement[] = [];
    const text = inlineText(element, {
      ...this.context,
      styles: this.#styles,
      onNote: (reference) => this.#note(reference),
      onDrawing: (drawing) => drawings.push(drawing),
    }).replaceAll("~~~~", "");
    const isGone = !text.trim() && (element.child("pPr", "rPr", "del") ?? element.child("pPr", "sectPr"));
    const label = isGone ? "" : this.#numbering.next(element);
    const level = this.#styles.headingLevel(element);
    this.context.count(label.length);
    const own = text.trim() ? [level ? heading(level, label + text.trim()) : paragraph(label + text.trim())] : [];
    return [...own, ...drawings.flatMap((drawing) => this.#drawing(drawing))];
  }

  #note({ name, attributes }: XmlElement): string {
    const key = `${name} ${attributes.id}`;
    const note = this.#notes.get(key);
    this.#notes.delete(key);
    const mark =
      name === "footnoteReference" ? `[^${++this.#notesSeen[name]}]` : `[^e${++this.#notesSeen.endnoteReference}]`;
    if (note) this.#waitingNotes.push(paragraph(`${mark}: ${textOf(this.#blocksOf(note))}`));
    return mark;
  }

  #drawing(drawing: XmlElement): Block[] {
    const boxes = drawing.all("txbxContent").flatMap((box) => this.#blocksOf(box));
    if (boxes.length > 0) return boxes;
    if (drawing.name === "object")
      this.context.warn("Embedded objects, such as equations of the older kind, were not read");
    else if (drawing.all("imagedata").length > 0) this.context.warn("Pictures were not read");
    const wordArt = drawing.all("textpath").map(({ attributes }) => paragraph(attributes.string ?? ""));
    const blocks = [...wordArt, ...drawingBlocks(drawing, { ...this.context, part: this.#part })];
    return blocks.some(({ text }) => text)
      ? blocks
      : [paragraph(pictureText(drawing.all("docPr")[0]?.attributes.descr))];
  }

  #table(table: XmlElement): Block[] {
    const look = table.child("tblPr", "tblLook")?.attributes ?? {};
    const showsFirstRow = look.firstRow
      ? /1|true/.test(look.firstRow)
      : (Number.parseInt(look.val ?? "0", 16) & 0x20) > 0;
    const stylesFirstRow = this.#styles
      .chain(table.value("tblPr", "tblStyle"))
      .some((style) => style.all("tblStylePr").some(({ attributes }) => attributes.type === "firstRow"));
    const above = new Map<number, Cell>();
    const contents: Block[][] = [];

    const rows = table
      .all("tr")
      .filter((row) => !row.child("trPr", "del"))
      .map((row, index) => {
        const isHeaderRow = row.isOn("trPr", "tblHeader") || (index === 0 && showsFirstRow && stylesFirstRow);
        let column = Number(row.value("trPr", "gridBefore")) || 0;
        const cells: Cell[] = column > 0 ? [{ text: "", columns: column }] : [];
        for (const element of row.all("tc")) {
          const columns = Number(element.value("tcPr", "gridSpan")) || 1;
          const continues = (merge: string) =>
            element.child("tcPr", merge) && element.value("tcPr", merge) !== "restart";
          const [upper, left, blocks] = [above.get(column), cells.at(-1), this.#blocksOf(element)];
          if (upper && continues("vMerge")) upper.rows = (upper.rows ?? 1) + 1;
          else if (left && continues("hMerge")) left.columns = (left.columns ?? 1) + columns;
          else {
            const cell = { text: textOf(blocks), columns, isHeader: isHeaderRow || isBold(element) };
            cells.push(cell);
            above.set(column, cell);
            contents.push(blocks);
          }
          column += columns;
        }
        return cells;
      });
    // A table of one column only frames its text.
    return rows.every((cells) => cells.length < 2) ? contents.flat() : mergedTableBlocks(rows, this.context);
  }
}

function isBold(cell: XmlElement): boolean {
  const runs = cell.all("r").filter((run) => run.child("t")?.text.trim());
  return runs.length > 0 && runs.every((run) => run.isOn("rPr", "b") || run.value("rPr", "rStyle") === "Strong");
}

/** The rows of a table inside a cell are bracketed, so that their bars are not taken for the outer table's. */
function textOf(blocks: Block[]): string {
  return blocks
    .map(({ kind, text }) => (kind === "row" ? `(${text})` : text))
    .join(" ")
    .replace(/\s+/g, " ")
    .trim();
}
