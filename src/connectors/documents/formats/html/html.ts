import { type Block, heading, paragraph, type ReadContext } from "../../document.js";
import { listNumber } from "../../structure/list-numbers.js";
import { type Cell, mergedTableBlocks } from "../../structure/table.js";
import { attribute, childrenOf, type Element, findAll, isElement, type Node, parseHtml, rawText } from "./dom.js";
import { isUnread, markerOf, replacementText } from "./inline.js";
import { warnOfFrame, warnOfPicture, warnOfTextOutside } from "./left-out.js";
import { inlineClassStyles } from "./style-sheets.js";

const breaking =
  /^(h[1-6]|p|div|li|dt|dd|ul|ol|menu|dl|pre|hr|blockquote|section|article|aside|main|header|footer|figure|figcaption|caption|details|summary|address|form|fieldset|legend|center|textarea|table|tr|td|th|body)$/;
const listStyles: [RegExp, string][] = [
  [/lower-(alpha|latin)/, "a"],
  [/upper-(alpha|latin)/, "A"],
  [/lower-roman/, "i"],
  [/upper-roman/, "I"],
];

const named = (pattern: RegExp) => (element: Element) => pattern.test(element.tagName);
const isMain = (element: Element) => element.tagName === "main" || attribute(element, "role") === "main";

/** A page's text without its scripts, navigation and hidden parts, and only that of `<main>` where it has any. */
export function readHtml(html: string, context: ReadContext): Block[] {
  const root = parseHtml(html);
  if (!root) return [];
  inlineClassStyles(root, context);
  const mains = findAll(root, (element) => isMain(element) || isUnread(element)).filter(
    (element) => !isUnread(element),
  );
  const inMain = blocksOf(mains, context);
  if (inMain.length > 0) warnOfTextOutside(root, new Set(mains), context);
  const blocks = inMain.length > 0 ? inMain : blocksOf([root], context);
  const title = findAll(childrenOf(root)[0] ?? root, named(/^title$/))
    .map(rawText)[0]
    ?.replace(/\s+/g, " ");
  const needsTitle = title && blocks.length > 0 && !blocks.some((block) => "level" in block && block.level === 1);
  return needsTitle ? [heading(1, title), ...blocks] : blocks;
}

function blocksOf(nodes: Node[], context: ReadContext): Block[] {
  const flow = new Flow(context);
  for (const node of nodes) flow.add(node);
  return flow.finish();
}

/** Gathers text into blocks, as a browser sets it in lines. */
class Flow {
  readonly #blocks: Block[] = [];
  #text = "";
  /** The bullet or number that the next block starts with. */
  #label = "";
  #level = 0;
  #isPreformatted = false;

  constructor(private readonly context: ReadContext) {}

  add(node: Node): void {
    if (!isElement(node)) this.#text += this.#isPreformatted ? rawText(node) : rawText(node).replace(/\s+/g, " ");
    else if (!isUnread(node)) this.#addElement(node);
  }

  finish(): Block[] {
    this.#flush();
    return this.#blocks;
  }

  #addElement(element: Element): void {
    const { tagName } = element;
    const replacement = tagName === "br" ? "\n" : replacementText(element);
    if (tagName === "img") warnOfPicture(element, this.context);
    if (replacement !== undefined) this.#text += replacement;
    else if (/^(iframe|frame|embed)$/.test(tagName)) warnOfFrame(element, this.context);
    else if (breaking.test(tagName) || isMain(element)) this.#addBlock(element);
    else this.#addInline(element);
  }

  #addInline(element: Element): void {
    const [before, blocks, mark] = [this.#text, this.#blocks.length, markerOf(element)];
    const apart =
      /^(button|label)$/.test(element.tagName) ||
      /display: ?(block|flex|table-)/.test(attribute(element, "style") ?? "");
    for (const child of element.childNodes) this.add(child);
    if (blocks !== this.#blocks.length || !(mark || apart)) return;
    const inside = this.#text.slice(before.length);
    // A mark inside another of its kind, as in <a class=footnote-ref><sup>, is one mark.
    const isTwice = mark && childrenOf(element).some((child) => markerOf(child) === mark);
    this.#text = before + (mark && !isTwice ? mark(inside) : apart ? ` ${inside} ` : inside);
  }

  #addBlock(element: Element): void {
    const { tagName } = element;
    this.#flush();
    const [level, wasPreformatted] = [this.#level, this.#isPreformatted];
    if (/^h\d$/.test(tagName)) this.#level = Number(tagName[1]);
    this.#isPreformatted ||= tagName === "pre" || tagName === "textarea";
    if (tagName === "li") this.#label ||= "- ";
    if (tagName === "ol") this.#addNumbered(element);
    else if (tagName === "table" && !isLayout(element)) this.#addTable(element);
    else for (const child of element.childNodes) this.add(child);
    this.#flush();
    if (tagName === "li") this.#label = "";
    [this.#level, this.#isPreformatted] = [level, wasPreformatted];
  }

  #addNumbered(list: Element): void {
    const isItem = (node: Node): node is Element => isElement(node) && node.tagName === "li" && !isUnread(node);
    const step = attribute(list, "reversed") === undefined ? 1 : -1;
    const css = attribute(list, "style") ?? "";
    const style = listStyles.find(([name]) => name.test(css))?.[1] ?? attribute(list, "type") ?? "1";
    let number = integer(list, "start") ?? (step > 0 ? 1 : list.childNodes.filter(isItem).length);
    for (const child of list.childNodes) {
      if (isItem(child)) {
        this.#flush();
        number = integer(child, "value") ?? number;
        this.#label += `${listNumber(number, attribute(child, "type") ?? style)}. `;
        number += step;
      }
      this.add(child);
    }
  }

  #addTable(table: Element): void {
    for (const caption of childrenOf(table).filter(named(/^caption$/))) this.add(caption);
    const groups = childrenOf(table).filter((group) => /^t(head|body|foot)$/.test(group.tagName) && !isUnread(group));
    const inOrder = ["thead", "tbody", "tfoot"].flatMap((name) => groups.filter(({ tagName }) => tagName === name));
    const rows = inOrder.flatMap((group) => {
      const shown = childrenOf(group).filter((row) => row.tagName === "tr" && !isUnread(row));
      return shown.map((row, index) =>
        childrenOf(row)
          .filter((cell) => /^t[dh]$/.test(cell.tagName) && !isUnread(cell))
          .map((cell) => this.#cell(cell, group.tagName === "thead", shown.length - index)),
      );
    });
    for (const block of mergedTableBlocks(rows, this.context)) this.#blocks.push(block);
  }

  #cell(cell: Element, isInHead: boolean, rowsLeft: number): Cell {
    const blocks = blocksOf(cell.childNodes, this.context);
    const text = blocks
      .map(({ kind, text }) => (kind === "row" ? `(${text})` : text))
      .join(" ")
      .replace(/\s+/g, " ");
    const bold = findAll(cell, named(/^(b|strong)$/))
      .map(rawText)
      .join("")
      .trim();
    return {
      text,
      columns: Math.max(integer(cell, "colspan") ?? 1, 1),
      rows: Math.min(Math.abs(integer(cell, "rowspan") ?? 1) || rowsLeft, rowsLeft),
      isHeader: isInHead || cell.tagName === "th" || (bold !== "" && bold === rawText(cell).trim()),
    };
  }

  #flush(): void {
    const text = this.#isPreformatted
      ? this.#text.trim()
      : this.#text
          .replace(/ +/g, " ")
          .replace(/ ?\n ?/g, "\n")
          .trim();
    this.#text = "";
    if (!text) return;
    this.#blocks.push(
      this.#level ? heading(this.#level, this.#label.replace("- ", "") + text) : paragraph(this.#label + text),
    );
    this.#label = "";
  }
}

/** A table with no header cells that holds other tables or headings lays out the page, and is read as it comes. */
function isLayout(table: Element): boolean {
  const rows = findAll(table, named(/^tr$/));
  const cells = rows.flatMap(childrenOf);
  if (rows.every((row) => childrenOf(row).length < 2) && !cells.some(named(/^th$/))) return true;
  const holders = cells.filter((cell) => findAll(cell, named(/^(table|h[1-3])$/)).length > 0);
  const isGrid = rows.length > 1 && new Set(rows.map((row) => childrenOf(row).length)).size === 1;
  return holders.length > 0 && !cells.some(named(/^th$/)) && !isGrid;
}

function integer(element: Element, name: string): number | undefined {
  const value = Number.parseInt(attribute(element, name) ?? "", 10);
  return Number.isNaN(value) ? undefined : value;
}
