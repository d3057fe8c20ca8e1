import type { Database } from "./database.js";
import { bytesOf, vectorOf } from "./stored-vector.js";

export type CaseVectors = ReturnType<typeof caseVectors>;

/** The vectors of a list's cases, by position. They are deleted with their case. */
export function caseVectors(database: Database, listId: string) {
  return {
    async read(kind: string, first: number, last: number): Promise<Map<number, Float32Array>> {
      const rows = await database.all<{ position: number; embedding: Uint8Array }>(
        "select position, embedding from case_vectors where list_id = ? and position between ? and ? and kind = ?",
        [listId, first, last, kind],
      );
      return new Map(rows.map(({ position, embedding }) => [position, vectorOf(embedding)]));
    },

    /** Leaves out a case that has been erased meanwhile. */
    async keep(kind: string, vectors: [position: number, vector: Float32Array][]): Promise<void> {
      const lock = database.dialect === "postgres" ? "for key share" : "";
      const sql = `insert into case_vectors (list_id, position, kind, namespace, embedding)
        select list_id, position, ?, namespace, ? from cases where list_id = ? and position = ? ${lock}
        on conflict do nothing`;
      await database.commit(
        vectors.map(([position, vector]) => ({ sql, parameters: [kind, bytesOf(vector), listId, position] })),
      );
    },
  };
}
