import type pg from "pg";

export interface TransactionQuery {
  query: pg.QueryConfig;
  orElse?: string;
}

/** Keeps a large commit from holding the event loop, or from outlasting one query's timeout. */
const mostStepsInFlight = 200;

/**
 * Runs the steps as one transaction on a pipelining client, and gives the `orElse` of the first that changed no row.
 * It takes one round trip, or two if there are conditions, whose answers must come before the `commit` is sent.
 */
export async function runTransaction(client: pg.PoolClient, steps: TransactionQuery[]): Promise<string | undefined> {
  const all: TransactionQuery[] = [{ query: { text: "begin" } }, ...steps, { query: { text: "commit" } }];
  const afterConditions = all.findLastIndex(({ orElse }) => orElse !== undefined) + 1;
  for (const part of [all.slice(0, afterConditions), all.slice(afterConditions)]) {
    for (let start = 0; start < part.length; start += mostStepsInFlight) {
      const unmet = await sendTogether(client, part.slice(start, start + mostStepsInFlight));
      if (unmet === undefined) continue;
      await client.query("rollback");
      return unmet;
    }
  }
  return undefined;
}

async function sendTogether(client: pg.PoolClient, steps: TransactionQuery[]): Promise<string | undefined> {
  const { stream } = client.connection;
  stream.cork();
  const sent = steps.map(({ query }) => client.query(query));
  stream.uncork();
  // The answers are read in order: a failure that follows an unmet condition would never have happened.
  for (const [index, answer] of (await Promise.allSettled(sent)).entries()) {
    if (answer.status === "rejected") throw answer.reason;
    const orElse = steps[index]?.orElse;
    if (orElse !== undefined && !answer.value.rowCount) return orElse;
  }
  return undefined;
}
