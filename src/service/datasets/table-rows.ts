import { ChainyardError } from "../../base/errors.js";
import { badRow, type Row } from "./row.js";

export interface TableRow {
  cells: string[];
  place: string;
}

const sampleRows = 50;
const ownColumn = /^(id|expected)$|^(expected|vars|inputs)\./i;

const isFilled = (cell: string) => /\S/.test(cell);
const isWide = ({ cells }: TableRow) => cells.filter(isFilled).length > 1;

/** A table's rows as objects, named by its header. Titles above the header and blank cells are left out. */
export async function* tableRows(table: Iterable<TableRow> | AsyncIterable<TableRow>): AsyncGenerator<Row> {
  const sample: TableRow[] = [];
  let header: string[] | undefined;
  function* readSample(): Generator<Row> {
    const at = findHeader(sample);
    header = sample[at] && namesIn(sample[at]);
    for (const row of sample.slice(at + 1)) yield objectOf(row, header ?? []);
  }
  for await (const row of table) {
    if (!row.cells.some(isFilled)) continue;
    if (header) yield objectOf(row, header);
    else if (sample.push(row) === sampleRows) yield* readSample();
  }
  if (!header) yield* readSample();
}

/** A title has one cell, where the table has several. */
function findHeader(sample: TableRow[]): number {
  const hasColumns = sample.filter(isWide).length * 2 >= sample.length;
  const isHeader = (row: TableRow) =>
    !hasColumns || isWide(row) || row.cells.some((cell) => /^input$/i.test(cell) || ownColumn.test(cell));
  const namesExpected = sample.findIndex((row) => isWide(row) && row.cells.some((cell) => /^expected$/i.test(cell)));
  const first = sample.findIndex(isHeader);
  // The name of a group of columns is repeated in each cell that it is merged across.
  const namesAt = (index: number) => new Set(sample[index]?.cells.filter(isFilled)).size;
  return namesAt(namesExpected) > namesAt(first) ? namesExpected : first;
}

function namesIn({ cells, place }: TableRow): string[] {
  const names = cells.map((cell) => cell.trim().replace(ownColumn, (own) => own.toLowerCase()));
  const seen = new Set<string>();
  for (const name of names.filter(isFilled)) {
    if (seen.has(name))
      throw new ChainyardError("invalid_request", `The header at ${place} has two columns called "${name}".`);
    seen.add(name);
  }
  return names;
}

function objectOf({ cells, place }: TableRow, header: string[]): Row {
  const filled = cells.flatMap((cell, column) => {
    const name = header[column];
    // Data frames are saved with their row numbers in a first column that has no name.
    if (!isFilled(cell) || (!name && column === 0 && /^\d+$/.test(cell))) return [];
    if (name) return [[name, cell.trim()]];
    throw badRow(
      place,
      `has a cell in column ${column + 1}, which has no name in the header. Name the column, or put quotes around a cell that holds the separator.`,
    );
  });
  return { value: Object.fromEntries(filled), place };
}
