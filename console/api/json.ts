interface JsonWithSource {
  parse<Value>(text: string, reviver: (key: string, value: unknown, read?: { source?: string }) => unknown): Value;
  rawJSON(text: string): unknown;
  isRawJSON?(value: unknown): boolean;
}

// TypeScript's types lack these. A browser that has no `rawJSON` gives no `source` either.
const json = JSON as unknown as JsonWithSource;

/** `JSON.parse`, but an integer that a number would round stays as it was written, and `JSON.stringify` writes it so. */
export function parseExactly<Value = unknown>(text: string): Value {
  return json.parse(text, (_, value, { source = "" } = {}) =>
    /^-?\d{16,}$/.test(source) && String(value) !== source ? json.rawJSON(source) : value,
  );
}

/** Whether this is such an integer. It is an object, of which only `JSON.stringify` gives the digits. */
export function isExactInteger(value: unknown): boolean {
  return json.isRawJSON?.(value) ?? false;
}
