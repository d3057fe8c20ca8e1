import { type Case, caseSchema } from "../../../schemas/dataset.js";
import { isObject, type Values } from "../../../schemas/json.js";
import { ChainyardError } from "../../base/errors.js";
import { faultsOf, summaryOf } from "../../base/text/zod-faults.js";
import { describeValue } from "../../chains/json-schema/json-types.js";

/** What a file or a request holds for one case, before it is checked. */
export interface Row {
  value: unknown;
  /** Where its author finds it: "line 7", "row 7" or "/cases/6". */
  place: string;
}

/** A case on its way into a data set or a batch. */
export interface PlacedCase {
  case: Case;
  place?: string;
  /** The user whose run it was made from, with whom it is erased. */
  user?: string;
}

export function badRow(place: string, complaint: string): ChainyardError {
  return new ChainyardError("invalid_request", `The case at ${place} ${complaint}`);
}

export function rowsOfList(values: readonly unknown[]): Row[] {
  return values.map((value, index) => ({ value, place: `/cases/${index}` }));
}

/** The case that a row stands for. `number` is its id, unless it has its own. */
export function caseOf({ value, place }: Row, number: number): Case {
  if (!isObject(value)) throw badRow(place, `must be an object, not ${describeValue(value)}.`);
  const { id, ...fields } = Object.hasOwn(value, "inputs") ? value : unflatten(value, place);
  const given = {
    id: typeof id === "number" || typeof id === "bigint" ? String(id) : (id ?? String(number)),
    ...Object.fromEntries(Object.entries(fields).filter(([, field]) => field !== null)),
  };
  const { data, error } = caseSchema.safeParse(given);
  if (data) return data;
  throw badRow(place, `is not valid: ${summaryOf(faultsOf(caseSchema, given, error, ""))}`);
}

function unflatten({ id, expected, ...columns }: Values, place: string): Values {
  const groups = { inputs: new Map<string, unknown>(), vars: new Map(), expected: new Map() };
  for (const [column, cell] of Object.entries(columns)) {
    const [, group, name = column] = /^(inputs|vars|expected)\.(.+)$/s.exec(column) ?? [];
    groups[group === "vars" || group === "expected" ? group : "inputs"].set(name, cell);
  }
  if (expected !== undefined && groups.expected.size > 0)
    throw badRow(place, 'has both "expected" and "expected.NAME". Name each wanted output, or give only the main one.');
  return {
    id,
    inputs: Object.fromEntries(groups.inputs),
    vars: groups.vars.size > 0 ? Object.fromEntries(groups.vars) : undefined,
    expected: groups.expected.size > 0 ? Object.fromEntries(groups.expected) : expected,
  };
}

/** The cases of these rows, which must have different ids, and be at least one. */
export async function* casesOf(rows: Iterable<Row> | AsyncIterable<Row>): AsyncGenerator<PlacedCase> {
  const ids = new Set<string>();
  for await (const row of rows) {
    const read = caseOf(row, ids.size + 1);
    if (ids.has(read.id)) throw idTaken(row.place, read.id);
    ids.add(read.id);
    yield { case: read, place: row.place };
  }
  if (ids.size === 0) throw noCases();
}

export function idTaken(place: string, id: string): ChainyardError {
  return badRow(place, `has the id "${id}", as an earlier case does. Give each case an id of its own, or none.`);
}

export function noCases(): ChainyardError {
  const forms = "JSON Lines, a JSON list, or a CSV or XLSX table with a header and a row for each case";
  return new ChainyardError("invalid_request", `There are no cases. Send ${forms}.`);
}
