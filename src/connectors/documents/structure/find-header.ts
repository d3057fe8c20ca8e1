import { commonest } from "./commonest.js";
import { withoutScripts } from "./scripts.js";

type Row = string[];
type CellType = "year" | "number" | "date" | "address" | "mark" | "label";

const mostTitleRows = 20;
const sampleRows = 200;
const mostHeaderRows = 3;
const longestName = 80;
const cellTypes: [CellType, RegExp][] = [
  ["year", /^(19|20)\d\d$/],
  ["date", /^(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(\d\d)?)([ T][\d:.Z+-]+)?$/],
  [
    "number",
    /^[(<>≤≥~±+\-−–\s]*(\p{Sc}|[A-Z]{3} )?\s?[-−]?\.?\d[\d\s.,:'’/()±–-]*(e[-+]?\d+|\p{Sc}|[%‰]| ?[\p{L}°]{1,5})?[)*]*$/u,
  ],
  ["address", /^(\S+@\S+\.\w+|https?:\/\/\S+)$/],
  ["mark", /^(true|false|yes|no|[☐☑☒✓✔✗✘x])$/i],
];
const unit = /^(\p{Sc}|%|°[CF]|[kmc]?[gm][²³]?|[A-Z]{3}|[([][^\d]{1,12}[)\]])$/u;
/** Words that name a column far more often than they are a value in one. */
const columnName = new RegExp(
  "(^|[\\s_])(name|id|no\\.|number|code|sku|item|product|description|type|category|status|date|price|cost|fee|rate|amount|" +
    "value|quantity|qty|count|unit|size|weight|role|title|department|city|country|region|column ?\\d*|notes?|comments?|meaning|" +
    "definition|default|answer|result|score|age|days|hours|preis|menge|betrag|beschreibung|wert|datum|nom|prix|montant|" +
    "quantité|valeur|nombre|precio|cantidad|importe|valor|descripción|цена|название|количество|сумма)( ?\\(.*\\))?$|" +
    "名称|姓名|数量|价格|金额|金額|日期|说明|備考|备注",
  "i",
);

export const isFilled = (cell: string | undefined) => cell !== undefined && /\S/.test(cell);
export const filledCells = (row: Row) => row.filter(isFilled).length;
export const filledWidth = (row: Row) => row.findLastIndex(isFilled) + 1;

/** How many rows stand above the first that is as wide and as full as most are. A corner cell may be blank. */
export function countTitleRows(rows: Row[]): number {
  const sample = rows.slice(0, sampleRows);
  const several = sample.filter((row) => filledCells(row) > 1);
  // A title and a line such as "By: | Ann" are no table.
  if (several.length < 2) return several.length === 1 && filledCells(sample[0] ?? []) === 1 ? sample.length : 0;
  const width = commonest(several.map(filledWidth));
  const least = Math.max(2, commonest(several.map(filledCells)) - 1);
  const isFull = (row: Row) => (filledWidth(row) >= width || filledCells(row) > 2) && filledCells(row) >= least;
  return Math.max(sample.slice(0, mostTitleRows).findIndex(isFull), 0);
}

/** How many rows at the top name the columns. `isExpected` settles it where the cells give no sign. */
export function countHeaderRows(rows: Row[], isExpected: boolean): number {
  // A form starts with cells that each hold a label and its value.
  if (new Set(rows[0]?.filter((cell) => /\p{L}\.?:\s+\d{3}/u.test(cell))).size > 1) return 0;
  const depth = headerDepth(rows);
  const evidence = Math.max(...rows.slice(0, depth).map((row) => headerEvidence(row, rows.slice(depth, sampleRows))));
  return evidence > 0 || (evidence === 0 && isExpected && !areLabelledValues(rows)) ? depth : 0;
}

/** Two columns, the second with values of several types or the first with colons, as in the head of an invoice. */
function areLabelledValues(rows: Row[]): boolean {
  const body = rows.slice(1, sampleRows).filter((row) => filledCells(row) === 2);
  if (
    rows.length > 30 ||
    rows.some((row) => filledWidth(row) > 2) ||
    body.some(([label = ""]) => typeOf(label) !== "label")
  )
    return false;
  const types = body.map(([, value = ""]) => typeOf(value).replace("year", "number"));
  return new Set(types).size > 1 || rows.every(([label]) => label?.trim().endsWith(":"));
}

/** A name merged across columns has the names of its parts in the row below, and their values below that. */
export function headerDepth(rows: Row[]): number {
  const hasParts = ([upper = [], lower = [], ...body]: Row[]) => {
    const parts = [...upper.keys()].filter(
      (at) => isFilled(upper[at]) && upper[at] === upper[at + 1] && lower[at] !== lower[at + 1],
    );
    const typeAt = (at: number) => typeOf(lower[at] ?? "");
    const namesValues = (at: number) =>
      body.filter((row) => isFilled(row[at]) && !["label", typeAt(at)].includes(typeOf(row[at] ?? ""))).length;
    const filledBelow = (at: number) => body.filter((row) => isFilled(row[at])).length;
    return (
      parts.every((at) => typeAt(at) === typeAt(at + 1) && /label|year|date/.test(typeAt(at))) &&
      parts.some((at) => namesValues(at) > 0 && namesValues(at) >= filledBelow(at) / 2)
    );
  };
  let depth = 1;
  while (depth < mostHeaderRows && hasParts(rows.slice(depth - 1, 20))) depth++;
  const units = rows[depth]?.filter(isFilled) ?? [];
  const areUnits = units.length > 0 && units.every((cell) => unit.test(cell.trim())) && !isFilled(rows[depth]?.[0]);
  return areUnits && depth < rows.length - 1 ? depth + 1 : depth;
}

/** A CSV file keeps a merged name only in its first column, which shows where the names below it repeat. */
export function withGroupNames(groups: Row, names: Row): Row | undefined {
  const filled = names.filter(isFilled);
  if (filledCells(groups) < 2 || new Set(filled).size === filled.length) return undefined;
  return names.map((name, at) => `${groups.slice(0, at + 1).findLast(isFilled) ?? ""} ${name}`.trim());
}

/** Above 0 where the row looks like names for the rows below it, and below 0 where it looks like one of them. */
export function headerEvidence(first: Row, body: Row[]): number {
  const width = filledWidth(first);
  // A blank corner stands over the names of the rows.
  const hasCorner =
    !isFilled(first[0]) && filledCells(first) > 1 && body.length > 0 && body.every((row) => isFilled(row[0]));
  let evidence = hasCorner ? 1 : 0;
  for (const [column, cell] of first.entries()) {
    if (!isFilled(cell)) continue;
    const [name, type] = [cell.trim(), typeOf(cell)];
    const below = body.map((row) => row[column]?.trim() ?? "").filter((text) => /[^\s–—-]/.test(text));
    const types = below.map(typeOf);
    const isMostly = (test: (type: CellType) => boolean) => types.filter(test).length > types.length / 2;
    // Two columns are often labels and their values, where the first value is unlike the others by chance.
    const isPair = width === 2;
    if (type === "label" && columnName.test(name) && name.length < 40) evidence += isPair && column === 0 ? 0 : 1;
    else if (type !== "label" && isMostly((other) => other === type)) evidence -= 1;
    else if (type === "number" || type === "address") evidence -= 0.5;
    else if (types.filter((other) => other !== "label").length >= Math.max(types.length / 2, 1))
      evidence += isPair && column === 1 ? 0 : 1;
    else if (below.includes(name) && first[column + 1] !== cell) evidence -= 1;
    else if (name.length > longestName && first[column + 1] !== cell) evidence -= 0.25;
  }
  return evidence;
}

/** A number or a date, as against words. */
export const isValue = (cell: string) => /^(number|year|date)$/.test(typeOf(cell));

export function typeOf(cell: string): CellType {
  const text = withoutScripts(cell).trim();
  return (text.length <= longestName && cellTypes.find(([, form]) => form.test(text))?.[0]) || "label";
}
