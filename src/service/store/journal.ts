import type { Database, Statement } from "./database.js";

// A run's rows in `journal` are only ever added. A segment's key is `#EPOCH.NUMBER`; a person's answer, and an entry of
// version 1, is under the entry's own key. A key that ends in `~` holds one execution's progress, and goes with it.

interface Execution {
  namespace: string;
  run: string;
  epoch: number;
}

const padded = (number: number) => String(number).padStart(7, "0");

/** A commit that is sent again, after a failure that hid its success, adds nothing. */
export function appendSegment(
  { namespace, run, epoch }: Execution,
  number: number,
  kind: "facts" | "progress",
  segment: string,
): Statement {
  return appendRow(namespace, run, `#${padded(epoch)}.${padded(number)}${kind === "progress" ? "~" : ""}`, segment);
}

export function appendRow(namespace: string, run: string, key: string, segment: string): Statement {
  return {
    sql: "insert into journal (namespace, run_id, key, entry) values (?, ?, ?, ?) on conflict do nothing",
    parameters: [namespace, run, key, segment],
  };
}

export function dropEarlierProgress({ run, epoch }: Execution): Statement {
  return {
    sql: "delete from journal where run_id = ? and key like '#%~' and key not like ?",
    parameters: [run, `#${padded(epoch)}.%`],
  };
}

/** The rows under entries' keys, and then the segments in the order in which they were added. */
export async function readJournal(database: Database, run: string): Promise<string[]> {
  const rows = await database.all<{ key: string; entry: string }>("select key, entry from journal where run_id = ?", [
    run,
  ]);
  const segments = rows.filter(({ key }) => key.startsWith("#")).sort((a, b) => (a.key < b.key ? -1 : 1));
  return [...rows.filter(({ key }) => !key.startsWith("#")), ...segments].map(({ entry }) => entry);
}
