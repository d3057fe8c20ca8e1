import { type Block, paragraph, type ReadContext } from "../document.js";
import { listNumber } from "../structure/list-numbers.js";
import { subscript, superscript } from "../structure/scripts.js";
import { type Cell, mergedTableBlocks, tableBlocks } from "../structure/table.js";
import { equationText } from "./equation.js";
import { shownNumber } from "./number-format.js";
import type { Part } from "./package.js";
import { inFont } from "./symbol-fonts.js";
import type { XmlElement } from "./xml.js";

export interface DrawingContext extends ReadContext {
  part: Part;
  /** The slide or the sheet, for a warning. */
  place?: string;
}

const numberStyles = { alphaLc: "a", alphaUc: "A", romanLc: "i", romanUc: "I" };

/** The text of shapes, tables, charts and diagrams, which all three Office formats write in the same way. */
export function drawingBlocks(element: XmlElement, context: DrawingContext): Block[] {
  const { name, attributes } = element;
  const referred = (id: string | undefined) => context.part.byId(id)?.xml();
  switch (name) {
    case "txBody":
      return shapeLines(element).map(paragraph);
    case "tbl":
      return drawnTable(element, context);
    case "chart":
      return chartBlocks(referred(attributes["r:id"]), context);
    case "relIds":
      return (referred(attributes.dm)?.all("pt") ?? []).flatMap((point) => shapeLines(point)).map(paragraph);
    case "oleObj":
      context.warn("Embedded objects were not read", context.place);
      return [];
    case "pic":
      context.warn("Pictures were not read", context.place);
      return [paragraph(pictureText(element.all("cNvPr")[0]?.attributes.descr))];
    default:
      return element.children.flatMap((child) => drawingBlocks(child, context));
  }
}

/** Programs fill a picture's description with its file's name, which says nothing. */
export function pictureText(description = ""): string {
  return /\S/.test(description) && !/\.\w{3,4}$/.test(description)
    ? `[Picture: ${description.trim().replace(/\s+/g, " ")}]`
    : "";
}

/** A shape's paragraphs, with their bullets and numbers. `listStyle` is what its placeholder gives each level. */
export function shapeLines(shape: XmlElement, listStyle?: XmlElement): string[] {
  const counters: number[] = [];
  return shape.all("p").flatMap((line) => {
    const text = line.children.map(runText).join("");
    if (!text.trim()) return [];
    const level = Math.min(Number(line.child("pPr")?.attributes.lvl) || 0, 8);
    const bullet = [
      line.child("pPr"),
      ...[shape.child("lstStyle"), listStyle].map((style) => style?.child(`lvl${level + 1}pPr`)),
    ]
      .flatMap((properties) => properties?.children ?? [])
      .find(({ name }) => /^bu(None|Char|AutoNum)$/.test(name));
    counters.length = bullet?.name === "buAutoNum" ? level + 1 : level;
    if (bullet?.name !== "buAutoNum") return bullet?.name === "buChar" ? `- ${text}` : text;
    const { type = "", startAt = "1" } = bullet.attributes;
    counters[level] = (counters[level] ?? 0) + 1;
    const style = Object.entries(numberStyles).find(([prefix]) => type.startsWith(prefix))?.[1] ?? "1";
    const number = listNumber(Number(startAt) + counters[level] - 1, style);
    return `${type.endsWith("ParenBoth") ? "(" : ""}${number}${type.includes("Paren") ? ")" : "."} ${text}`;
  });
}

function runText(run: XmlElement): string {
  if (run.name === "br") return "\n";
  if (run.name === "m") return run.all("oMath").map(equationText).join(" ");
  const written = run.child("t")?.text ?? "";
  const font = run.child("rPr", /[\uf020-\uf0ff]/.test(written) ? "sym" : "latin")?.attributes.typeface;
  const text = inFont(written, font);
  const { baseline = "0", strike = "noStrike" } = run.child("rPr")?.attributes ?? {};
  if (strike !== "noStrike" && text.trim()) return `~~${text}~~`;
  const rise = Number.parseFloat(baseline);
  return rise > 0 ? superscript(text) : rise < 0 ? subscript(text) : text;
}

function drawnTable(table: XmlElement, context: ReadContext): Block[] {
  const { firstRow = "", tableStyleId = table.child("tblPr", "tableStyleId")?.text } =
    table.child("tblPr")?.attributes ?? {};
  const hasHeader = /^(1|true)$/.test(firstRow) && tableStyleId !== undefined;
  const rows = table.all("tr").map((row, index) =>
    row.all("tc").flatMap((cell): Cell[] => {
      const { hMerge = "", vMerge = "", gridSpan, rowSpan } = cell.attributes;
      if (/1|true/.test(hMerge + vMerge)) return [];
      const isHeader = hasHeader && index === 0;
      return [
        { text: shapeLines(cell).join(" "), columns: Number(gridSpan) || 1, rows: Number(rowSpan) || 1, isHeader },
      ];
    }),
  );
  return mergedTableBlocks(rows, context);
}

/** A chart keeps a copy of the numbers that it shows. Each series becomes a column. */
function chartBlocks(chart: XmlElement | undefined, context: DrawingContext): Block[] {
  const titles = (chart?.all("title") ?? []).map((title) => shapeLines(title).join(" "));
  const rows = new Map<string, string[]>();
  const series = chart?.all("ser") ?? [];
  for (const [column, one] of series.entries()) {
    const labels = pointsOf(one.child("cat") ?? one.child("xVal"));
    for (const [index, value] of pointsOf(one.child("val") ?? one.child("yVal"))) {
      const label = labels.get(index) ?? String(index + 1);
      const row = rows.get(`${index} ${label}`) ?? [label];
      row[column + 1] = value;
      rows.set(`${index} ${label}`, row);
    }
  }
  if (rows.size === 0) context.warn("Charts that hold no copy of their numbers were not read", context.place);
  const names = series.map((one, index) => one.child("tx")?.all("v")[0]?.text ?? `Series ${index + 1}`);
  const title = titles.some(Boolean) ? [paragraph(`Chart: ${titles.filter(Boolean).join(" | ")}`)] : [];
  return rows.size === 0 ? title : [...title, ...tableBlocks([["", ...names], ...rows.values()], context, 1)];
}

function pointsOf(data: XmlElement | undefined): Map<number, string> {
  const format = data?.all("formatCode")[0]?.text;
  const points = new Map<number, string>();
  for (const point of data?.all("pt") ?? []) {
    const [index, value] = [Number(point.attributes.idx), point.child("v")?.text ?? ""];
    const text = format === undefined ? value : shownNumber(value, format);
    points.set(index, `${text} ${points.get(index) ?? ""}`.trim());
  }
  return points;
}
