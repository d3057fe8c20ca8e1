import { yieldIfDue } from "../../base/bounded/time-slice.js";
import type { Database, Statement } from "./database.js";
import { insertRows } from "./insert-rows.js";
import { readPage } from "./read-page.js";

/** `runs`, `baseline`, `data` and `outcome` are JSON. */
export interface BatchCaseRow {
  position: number;
  /** A case is `incomplete` where it or a scorer of it failed or was cancelled, so that a retry has work to do. */
  state: "pending" | "complete" | "incomplete";
  user_id: string | null;
  runs: string | null;
  last_run_id: string | null;
  baseline: string | null;
  data: string;
  /** While it is pending, this is from before its retry. */
  outcome: string | null;
}

/** What a case is known by in another batch. */
export interface CaseIdentity {
  position: number;
  case_id: string;
  inputs_digest: string;
}

export interface ResultRow extends BatchCaseRow, CaseIdentity {
  run_status: string | null;
}

export type NewBatchCase = CaseIdentity & Pick<BatchCaseRow, "user_id" | "baseline" | "data">;

export type EndedCaseRow = CaseIdentity & Pick<BatchCaseRow, "outcome">;

const selections = {
  all: "",
  worse: "and worse = 1",
  pending: "and state = 'pending'",
  started: "and state = 'pending' and last_run_id is not null",
  incomplete: "and state = 'incomplete'",
};

export type CaseSelection = keyof typeof selections;

/** Ties a new run to its case, in the commit that makes the run. So a case never has a run twice, and a stopped batch none. */
export function linkRun(
  batch: { id: string; epoch: number },
  { position, last_run_id }: BatchCaseRow,
  runId: string,
  runs: string,
): Statement {
  return {
    sql: `update batch_cases set runs = ?, last_run_id = ?
          where batch_id = ? and position = ? and state = 'pending' and coalesce(last_run_id, '') = ?
          and exists (select 1 from batches where id = ? and epoch = ? and error is null)`,
    parameters: [runs, runId, batch.id, position, last_run_id ?? "", batch.id, batch.epoch],
    orElse: "unlinked",
  };
}

export function endCase(
  batchId: string,
  row: Pick<BatchCaseRow, "position" | "state" | "outcome">,
  worse: boolean,
): Statement {
  return {
    sql: "update batch_cases set state = ?, worse = ?, outcome = ? where batch_id = ? and position = ?",
    parameters: [row.state, Number(worse), row.outcome, batchId, row.position],
  };
}

export function reopenIncompleteCases(batchId: string): Statement {
  return {
    sql: `update batch_cases set state = 'pending', worse = 0, runs = null, last_run_id = null
          where batch_id = ? and state = 'incomplete'`,
    parameters: [batchId],
  };
}

const idsInAQuery = 50;
const endedCases = `select position, case_id, inputs_digest, outcome from batch_cases
                    where batch_id = ? and state <> 'pending'`;

export type BatchCaseStore = ReturnType<typeof batchCaseStore>;

/** A batch's own copy of its cases, each with how far it has come. */
export function batchCaseStore(database: Database) {
  const page = (batchId: string, selection: CaseSelection, after: number, limit: number) =>
    readPage<ResultRow>(
      database,
      {
        columns: `position, case_id, inputs_digest, state, user_id, runs, last_run_id, baseline, data, outcome,
                  (select status from runs where id = last_run_id and state = 'pending') as run_status`,
        from: `batch_cases where batch_id = ? and position > ? ${selections[selection]} order by position`,
        parameters: [batchId, after],
        bytes: "octet_length(data) + coalesce(octet_length(outcome), 0)",
      },
      limit,
    );

  return {
    page,

    /** In order, read a few at a time. */
    async *each(batchId: string, selection: CaseSelection): AsyncGenerator<ResultRow> {
      for (let [after, more] = [0, true]; more; ) {
        const { rows, hasMore } = await page(batchId, selection, after, 200);
        [after, more] = [rows.at(-1)?.position ?? after, hasMore];
        for (const row of rows) {
          await yieldIfDue(batchId);
          yield row;
        }
      }
    },

    async add(batchId: string, namespace: string, rows: NewBatchCase[]): Promise<void> {
      await database.commit(
        insertRows(
          "batch_cases (batch_id, namespace, position, case_id, inputs_digest, user_id, baseline, data)",
          rows.map((row) => [
            batchId,
            namespace,
            row.position,
            row.case_id,
            row.inputs_digest,
            row.user_id,
            row.baseline,
            row.data,
          ]),
        ),
      );
    },

    async endedWithIds(batchId: string, ids: string[]): Promise<EndedCaseRow[]> {
      const rows: EndedCaseRow[] = [];
      const sql = `${endedCases} and case_id in (${Array(idsInAQuery).fill("?").join(", ")})`;
      for (let first = 0; first < ids.length; first += idsInAQuery) {
        const some = Array.from({ length: idsInAQuery }, (_, index) => ids[first + index] ?? "");
        rows.push(...(await database.all<EndedCaseRow>(sql, [batchId, ...some])));
      }
      return rows;
    },

    endedWithInputs: (batchId: string, digest: string) =>
      database.get<EndedCaseRow>(`${endedCases} and inputs_digest = ? limit 1`, [batchId, digest]),
  };
}
