import { randomUUID } from "node:crypto";
import type { Case } from "../../../schemas/dataset.js";
import { fromJson } from "../../../schemas/json-text.js";
import { type CaseVectors, caseVectors } from "../store/case-vectors.js";
import type { Database } from "../store/database.js";
import { datasetStore } from "../store/datasets.js";

const casesAtATime = 128;

export interface NumberedCase {
  position: number;
  case: Case;
}

/** The cases that examples are taken from, as they are now. */
export interface CaseList {
  /** Differs whenever the cases do. */
  key: string;
  /** The next few, in order. */
  after(position: number): Promise<NumberedCase[]>;
  /** Nothing where it has been erased. */
  at(position: number): Promise<Case | undefined>;
  /** Where their vectors outlast the process. */
  vectors?: CaseVectors;
}

/** Gives the cases of `name@version`, or nothing where there is no such data set. */
export type FindCases = (namespace: string, ref: string) => Promise<CaseList | undefined>;

export function casesInStore(database: Database): FindCases {
  const store = datasetStore(database);
  return async (namespace, ref) => {
    const [name = ref, version] = ref.split("@");
    const row = await store.get(namespace, name, Number(version));
    if (!row) return undefined;
    const read = async (after: number, limit: number) =>
      (await store.cases(row, after, limit)).rows.map(({ position, data }) => ({
        position,
        case: fromJson<Case>(data),
      }));
    return {
      key: `${row.list_id} ${row.length} ${row.cases}`,
      after: (position) => read(position, casesAtATime),
      at: async (position) => (await read(position - 1, 1)).find((one) => one.position === position)?.case,
      vectors: caseVectors(database, row.list_id),
    };
  };
}

const keys = new WeakMap<readonly Case[], string>();

export function casesInMemory(cases: readonly Case[]): CaseList {
  const key = keys.get(cases) ?? randomUUID();
  keys.set(cases, key);
  return {
    key,
    after: async (position) =>
      cases.slice(position, position + casesAtATime).map((one, at) => ({ position: position + at + 1, case: one })),
    at: async (position) => cases[position - 1],
  };
}
