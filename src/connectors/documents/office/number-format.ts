import { format, isDateFormat } from "numfmt";

/** The formats that a workbook names by number alone. Those that follow the reader's region are given in ISO 8601. */
const builtIn: Record<number, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd hh:mm",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
};
const daysFrom1900To1904 = 1462;

export function builtInFormat(id: number): string {
  const isDate = id === 14 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return builtIn[id] ?? (isDate ? "yyyy-mm-dd" : "General");
}

/** A stored number as its format shows it. A date in digits alone is given year first, as 3/4/25 reads two ways. */
export function shownNumber(stored: string, pattern: string, isFrom1904 = false): string {
  const number = Number(stored);
  if (!stored.trim() || !Number.isFinite(number)) return stored;
  // Excel shows 15 digits, and stores the binary fraction's noise after them.
  const plain = /^-?\d+$/.test(stored) ? stored : String(Number(number.toPrecision(15)));
  if (/^(general|@)$/i.test(pattern)) return plain;
  try {
    const unmistakable = pattern.replace(/(?<![dm])(dd?|mm?)\\?[./-](dd?|mm?)\\?[./-]y+/i, "yyyy-mm-dd");
    const shift = isFrom1904 && hasDay(pattern) ? daysFrom1900To1904 : 0;
    const shown = format(unmistakable, number + shift)
      .trim()
      .replace(/\s+/g, " ");
    // A format may show that a number is below zero by its colour alone.
    return /^#+$/.test(shown) ? plain : number < 0 && /^[^-−(]*[1-9][^-−(]*$/.test(shown) ? `-${shown}` : shown;
  } catch {
    return plain;
  }
}

/** A stored number as a program would parse it: all its digits, any leading zeros, and dates in ISO 8601. */
export function numberAsData(stored: string, pattern: string, isFrom1904 = false): string {
  const isWhole = Number.isInteger(Number(stored));
  if (hasDay(pattern)) return shownNumber(stored, isWhole ? "yyyy-mm-dd" : 'yyyy-mm-dd"T"hh:mm:ss', isFrom1904);
  if (isDateFormat(pattern)) return shownNumber(stored, "[hh]:mm:ss");
  return shownNumber(stored, isWhole && /^0+$/.test(pattern) ? pattern : "General");
}

function hasDay(pattern: string): boolean {
  return isDateFormat(pattern) && /[dy]|mmm/i.test(pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
}
