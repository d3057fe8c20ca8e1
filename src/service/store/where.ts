import type { Database, Parameter } from "./database.js";

/** A condition with its parameters. One whose parameter is absent does not apply. */
export type Condition = [sql: string, ...parameters: (Parameter | undefined)[]];

export function isAmong(column: string, values: string[] | undefined): Condition {
  return [`${column} in (${values?.map(() => "?")})`, ...(values ?? [undefined])];
}

export function where(conditions: Condition[]): { sql: string; parameters: Parameter[] } {
  const applying = conditions.filter((condition) => !condition.includes(undefined));
  return {
    sql: `where ${applying.map(([sql]) => sql).join(" and ")}`,
    parameters: applying.flatMap(([, ...parameters]) => parameters.filter((parameter) => parameter !== undefined)),
  };
}

/** Repeats a statement that deletes a limited number of rows until it finds none, so that no commit is long. */
export async function deleteInBatches(database: Database, sql: string, parameters: Parameter[]): Promise<void> {
  let unmet: string | undefined;
  while (unmet === undefined) unmet = await database.commit([{ sql, parameters, orElse: "done" }]);
}
