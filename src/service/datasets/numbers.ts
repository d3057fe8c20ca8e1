import type { JsonSchema } from "../../../schemas/json.js";
import { typesOf } from "../../chains/json-schema/json-types.js";

const longestNumber = 100;
/** A number whose one mark may come before its thousands or before its decimals. */
const oneMark = /^-?[1-9]\d{0,2}[.,]\d{3}$/;

/** A number as spreadsheets write it. `1,234` has two meanings unless it must be whole, and is left as it is. */
export function plainNumber(cell: string, isWhole: boolean): string {
  if (cell.length > longestNumber || !/^[+\u2212-]?[\d.,'\u2019\s]+$/.test(cell)) return cell;
  if (oneMark.test(cell)) return isWhole ? cell.replace(/[.,]/, "") : cell;
  const text = cell.replace(/^\+|['\u2019\s](?=\d{3}(?!\d))/g, "").replace("\u2212", "-");
  if (/^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text)) return text.replaceAll(",", "");
  const ungrouped = /^-?\d{1,3}((\.\d{3})+,\d+|(\.\d{3}){2,})$/.test(text) ? text.replaceAll(".", "") : text;
  return ungrouped
    .replace(",", ".")
    .replace(/^(-?)0*(?=\d)/, "$1")
    .replace(/^(-?)\./, "$10.");
}

/** Watches the numeric cells of one file for a number that could be misread. */
export class NumberMarks {
  private decimalComma: string | undefined;
  private unclearPoint: string | undefined;

  /** What is wrong, once this cell has been seen. */
  complaintAt(cell: unknown, schema: JsonSchema = {}): string | undefined {
    const types = typesOf(schema);
    if (typeof cell !== "string" || !types?.includes("number") || types.includes("string")) return undefined;
    const advice = "Write numbers with no mark between the thousands, and with a decimal point.";
    if (!oneMark.test(cell)) this.decimalComma ??= /^-?[\d.\s]+,\d+$/.test(cell) ? cell : undefined;
    else if (cell.includes(",")) return `The comma in "${cell}" may mark thousands or decimals. ${advice}`;
    else this.unclearPoint ??= cell;
    const { decimalComma, unclearPoint } = this;
    if (decimalComma === undefined || unclearPoint === undefined) return undefined;
    return `"${decimalComma}" has a decimal comma, so the point in "${unclearPoint}" may mark thousands or decimals. ${advice}`;
  }
}
