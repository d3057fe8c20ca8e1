import { Readable } from "node:stream";
import { CsvError, parse } from "csv-parse";
import { detectDelimiter, withoutHint } from "../../connectors/documents/formats/csv.js";
import { badRow } from "./row.js";
import type { TableRow } from "./table-rows.js";

const pieceLength = 64 * 1024;
/** In no text, for a table of one column, whose cells may hold any other. */
const noDelimiter = "\u001f";

/** A CSV's rows with their lines, parsed a piece at a time. */
export async function* csvRows(file: string): AsyncGenerator<TableRow> {
  const { table, delimiter: hinted } = withoutHint(file);
  const [sample = ""] = piecesOf(table);
  const delimiter = hinted ?? (/^\s*"?input"?\n/i.test(sample) ? noDelimiter : detectDelimiter(sample));
  let line = 1;
  const unclosed = () =>
    badRow(`line ${line}`, "has a quote that is never closed. Close it, and write a quote inside a cell twice.");
  const parser = parse({
    delimiter,
    record_delimiter: "\n",
    raw: true,
    relax_quotes: true,
    relax_column_count: true,
    ltrim: true,
    on_record(parsed: unknown) {
      // `raw` gives each record this shape.
      const { record, raw } = parsed as { record: string[]; raw: string };
      const lines = raw.replace(/\n$/, "").split("\n").length;
      // A stray quote would swallow the rows up to the next one.
      if (lines > 1 && raw.split('"').length % 2 === 0) throw unclosed();
      const row: TableRow = { cells: record, place: `line ${line}` };
      line += lines;
      return row as never;
    },
  });
  try {
    yield* Readable.from(piecesOf(table)).pipe(parser);
  } catch (error) {
    throw error instanceof CsvError ? unclosed() : error;
  }
}

/** Each piece has plain line ends, and is cut inside neither a CRLF nor a surrogate pair. */
function* piecesOf(text: string): Generator<string> {
  for (let [start, end] = [0, 0]; start < text.length; start = end) {
    end = start + pieceLength;
    if (/^(\r\n|[\ud800-\udbff])/.test(text.slice(end - 1, end + 1))) end += 1;
    yield text.slice(start, end).replace(/\r\n?/g, "\n");
  }
}
