import { CsvError, parse } from "csv-parse/sync";
import { type Block, type ReadContext, unreadable } from "../document.js";
import { commonest } from "../structure/commonest.js";
import { sheetBlocks } from "../structure/sheet.js";

/** In the order that settles a tie: commas are the likeliest to be in the cells too. */
const delimiters = ["\t", ";", ",", "|"];
const tolerant = { relax_quotes: true, relax_column_count: true, skip_empty_lines: true, ltrim: true };

export function readCsv(file: string, context: ReadContext): Block[] {
  const text = file.startsWith("```") ? file.replace(/^```\w*$/gm, "") : file;
  const { table, delimiter = detectDelimiter(table.slice(0, 64 * 1024)) } = withoutHint(text);
  let lastWholeLine = 0;
  try {
    const rows = parse(table, {
      ...tolerant,
      delimiter,
      skip_empty_lines: false,
      on_record(row: string[], { lines }) {
        lastWholeLine = lines;
        return row;
      },
    });
    return sheetBlocks(rows, context);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw unreadable(
      `A quote in the row at line ${lastWholeLine + 1} of the CSV is never closed. ` +
        "Close it, and write a quote inside a cell twice.",
    );
  }
}

/** Takes off Excel's `sep=;`. Its line stays as an empty one, so that an error names the right line. */
export function withoutHint(text: string): { table: string; delimiter?: string } {
  const [hint = "", delimiter] = /^"?sep=([^\r\n])"?[,;\t]*(?=[\r\n])/i.exec(text) ?? [];
  return { table: text.slice(hint.length), delimiter };
}

/** The one that cuts the most rows into the same number of cells. */
export function detectDelimiter(sample: string): string {
  const fits = delimiters.map((delimiter) => {
    const rows = parse(sample, { ...tolerant, delimiter, to: 200, skip_records_with_error: true });
    const widths = rows.map((row) => row.length).filter((width) => width > 1);
    const usual = commonest(widths);
    return { delimiter, rows: widths.length + widths.filter((width) => width === usual).length };
  });
  const best = fits.reduce((best, next) => (next.rows > best.rows ? next : best));
  return best.rows > 0 ? best.delimiter : ",";
}
