import type { ReadContext, Sheet } from "../../document.js";
import { builtInFormat, numberAsData, shownNumber } from "../../office/number-format.js";
import { openPackage, type Part } from "../../office/package.js";
import type { XmlElement } from "../../office/xml.js";
import { subscript, superscript, writeScripts } from "../../structure/scripts.js";

const [mostRows, mostColumns] = [1_048_576, 16_384];

interface ReadSheet extends Sheet {
  part: Part;
  /** Its XML without the rows. */
  root: XmlElement;
}

/** The visible sheets, with numbers as the sheet shows them or as a program would parse them. */
export function readWorkbook(bytes: Uint8Array, numbers: "shown" | "plain", context: ReadContext): ReadSheet[] {
  const main = openPackage(bytes, "xl/workbook.xml", context.unpackedBytes);
  const root = main.xml();
  const cellText = cellReader(main, root, numbers);
  return root.all("sheet").flatMap(({ attributes: { name = "", state = "visible", "r:id": id } }) => {
    const part = main.byId(id);
    if (state !== "visible") context.warn("Hidden sheets were not read", name);
    else if (!part) context.warn("These sheets are missing from the file", name);
    else return [{ name, part, ...readRows(part, name, cellText, context, numbers === "plain") }];
    return [];
  });
}

function cellReader(main: Part, root: XmlElement, numbers: "shown" | "plain"): (cell: XmlElement) => string {
  const strings: string[] = [];
  main.related("sharedStrings")[0]?.xml((element) => element.name === "si" && strings.push(richText(element)) > 0);
  const styles = main.relatedXml("styles");
  const own = new Map(
    styles.child("numFmts")?.children.map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const formats = (styles.child("cellXfs")?.children ?? []).map(
    ({ attributes: { numFmtId } }) => own.get(numFmtId) ?? builtInFormat(Number(numFmtId)),
  );
  const isFrom1904 = /^(1|true)$/.test(root.child("workbookPr")?.attributes.date1904 ?? "");
  const numberText = numbers === "shown" ? shownNumber : numberAsData;

  return (cell) => {
    const stored = cell.child("v")?.text ?? "";
    switch (cell.attributes.t ?? "n") {
      case "s":
        return stored ? (strings[Number(stored)] ?? "") : "";
      case "inlineStr":
        return richText(cell.child("is") ?? cell);
      case "b":
        return stored && String(/1|true/.test(stored));
      case "n":
        return numberText(stored, formats[Number(cell.attributes.s ?? 0)] ?? "General", isFrom1904);
      default:
        return unescaped(stored);
    }
  };
}

function readRows(
  part: Part,
  sheet: string,
  cellText: (cell: XmlElement) => string,
  context: ReadContext,
  warnsOfErrors: boolean,
): Omit<ReadSheet, "name" | "part"> {
  const rows: string[][] = [];
  const put = (row: number, column: number, text: string) => {
    if (!(row >= 0 && row < mostRows && column < mostColumns))
      throw new Error(`a cell lies outside the sheet ${sheet}`);
    context.count(text.length + Math.max(0, row - rows.length) + Math.max(0, column - (rows[row]?.length ?? 0)));
    while (rows.length <= row) rows.push([]);
    const cells = rows[row] ?? [];
    while (cells.length < column) cells.push("");
    cells[column] = text;
  };
  let row = -1;
  let uncomputed: string | undefined;
  const root = part.xml((element) => {
    if (element.name !== "row") return false;
    row = element.attributes.r ? Number(element.attributes.r) - 1 : row + 1;
    let column = -1;
    for (const cell of element.children) {
      const { r: address, t: type } = cell.attributes;
      column = address ? placeOf(address).column : column + 1;
      const text = cellText(cell);
      if (type === "e" && warnsOfErrors)
        context.warn("These cells hold an error, such as #N/A", `${sheet}!${address ?? row + 1}`);
      if (text) put(row, column, text);
      else if (cell.child("f") && type !== "str") {
        uncomputed ??= address ?? `row ${row + 1}`;
        context.warn("Formulas that were saved without their results were not read", `${sheet}!${address ?? row + 1}`);
      }
    }
    return true;
  });

  const lastRow = rows.length - 1;
  for (const { attributes } of root.all("mergeCell")) {
    const [from = placeOf("A1"), to = from] = (attributes.ref ?? "").split(":").map(placeOf);
    const text = rows[from.row]?.[from.column];
    for (let row = from.row; text && row <= Math.min(to.row, lastRow); row++) {
      for (let column = from.column; column <= to.column; column++) put(row, column, text);
    }
  }
  return { rows, root, uncomputed };
}

function placeOf(address: string): { row: number; column: number } {
  const letters = address.toUpperCase().replace(/[^A-Z]/g, "");
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  return { row: Number(address.replace(/\D/g, "")) - 1, column: column - 1 };
}

/** The runs of a string, without the reading aid that Japanese text may carry. */
export function richText(string: XmlElement): string {
  const runs = string.children.map((run) => {
    const text = run.name === "t" ? run.text : run.name === "r" ? (run.child("t")?.text ?? "") : "";
    const position = run.value("rPr", "vertAlign");
    return position === "superscript" ? superscript(text) : position === "subscript" ? subscript(text) : text;
  });
  return unescaped(writeScripts(runs.join("")));
}

function unescaped(text: string): string {
  return text
    .replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)))
    .replace(/\r\n?/g, "\n");
}
