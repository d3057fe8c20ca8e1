const quotedOrPlaceholder = /'[^']*'|"[^"]*"|--.*|\/\*[\s\S]*?\*\/|\?/g;

/** Turns each `?` outside quotes and comments into `$1`, `$2` and so on, and counts them. */
export function numberPlaceholders(sql: string): { numbered: string; count: number } {
  let count = 0;
  const numbered = sql.replace(quotedOrPlaceholder, (match) => (match === "?" ? `$${++count}` : match));
  return { numbered, count };
}
