import type { Parameter, Statement } from "../database.js";

export class Sql implements Statement {
  constructor(
    readonly sql: string,
    readonly parameters: Parameter[] = [],
  ) {}

  /** As a condition of its commit. */
  or(orElse: string): Statement {
    return { sql: this.sql, parameters: this.parameters, orElse };
  }
}

/** Builds a query from parts: another `Sql` is spliced in, and any other value becomes a parameter. */
export function sql(texts: TemplateStringsArray, ...values: (Sql | Parameter)[]): Sql {
  let text = texts[0] ?? "";
  const parameters: Parameter[] = [];
  for (const [index, value] of values.entries()) {
    text += (value instanceof Sql ? value.sql : "?") + texts[index + 1];
    if (value instanceof Sql) parameters.push(...value.parameters);
    else parameters.push(value);
  }
  return new Sql(text, parameters);
}

/** A number that PostgreSQL must not take for an integer. */
export function real(value: number): Sql {
  return sql`cast(${value} as double precision)`;
}

export function joinSql(parts: Sql[], separator: string): Sql {
  return new Sql(
    parts.map((part) => part.sql).join(separator),
    parts.flatMap((part) => part.parameters),
  );
}
