const quotedOrPlaceholder = /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\/|\?/g;

/** Turns each `?` outside quotes and comments into `$1`, `$2` and so on, and counts them. */
export function numberPlaceholders(sql: string): { numbered: string; count: number } {
  let count = 0;
  const numbered = sql.replace(quotedOrPlaceholder, (match) => (match === "?" ? `$${++count}` : match));
  return { numbered, count };
}

/** libsql would fill a gap with the values of the statement's last use, and PostgreSQL would blame the connection. */
export function checkParameterCount(count: number, parameters: unknown[]): void {
  if (parameters.length === count) return;
  throw new TypeError(`The statement takes ${count} parameters, and was given ${parameters.length}.`);
}
