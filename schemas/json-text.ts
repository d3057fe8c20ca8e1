// JSON as text. An integer whose digits a `number` would change is a `bigint`, and every other number is a `number`,
// so a value has one form and keeps it through any number of writings and readings.

export type Numeric = number | bigint;

type Replacer = (this: Record<string, unknown>, key: string, value: unknown) => unknown;

/** Converting digits takes more than linear time. */
export const mostDigits = 1000;

/** Written out, it lets the engine skip ahead, which is four times as quick as `\d{16}`. */
const sixteenDigits = new RegExp("\\d".repeat(16));
const longNumber = /(?:^|[\s:,[])-?\d{16}/;
export const wholeNumber = /^(-?\d+)(?:\.0+)?$/;

/** `JSON.parse`, with exact integers. The caller names the type of a text that it wrote itself. */
export function fromJson<Value = unknown>(text: string): Value {
  const value = JSON.parse(text);
  if (!hasLongNumber(text)) return value;
  const marks = new IntegerMarks();
  const marked = marks.markText(text);
  // Only the integers differ from the value that was read above.
  return marked === text ? value : (marks.unmark(JSON.parse(marked)) as Value);
}

/** `JSON.parse` itself, for a text whose numbers nothing depends on. Looking for long ones costs half as much again. */
export function fromJsonRounded(text: string): unknown {
  return JSON.parse(text);
}

/** `JSON.stringify`, which writes a `bigint` as its digits. */
export function toJson(value: unknown, replacer?: Replacer | null, indent?: number): string {
  try {
    return JSON.stringify(value, replacer ?? undefined, indent);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
  }
  const marks = new IntegerMarks();
  const marking: Replacer = function (key, part) {
    const replaced = replacer ? replacer.call(this, key, part) : part;
    return typeof replaced === "bigint" ? marks.prefix + replaced : replaced;
  };
  return marks.unmarkText(JSON.stringify(value, marking, indent));
}

export function isNumeric(value: unknown): value is Numeric {
  return typeof value === "number" || typeof value === "bigint";
}

/** The integer that the digits spell, as a `number` where that writes the same digits. */
export function exactInteger(digits: string | bigint): Numeric {
  const number = Number(digits);
  if (Number.isSafeInteger(number)) return number;
  const integer = BigInt(digits);
  return String(number) === String(integer) ? number : integer;
}

/** The integer that a value is written as. From 10^21 on, a `number` is written with an exponent, and is none. */
export function writtenInteger(value: Numeric): bigint | undefined {
  if (typeof value === "bigint") return value;
  return Number.isInteger(value) && Math.abs(value) < 1e21 ? BigInt(String(value)) : undefined;
}

/** An integer past 2^53, whose neighbours a `number` cannot tell apart. */
export function isLargeInteger(value: unknown): value is Numeric {
  if (typeof value !== "number") return typeof value === "bigint";
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
}

/** Below, at or above zero, as the first is written below, at or above the second. */
export function compareNumbers(left: Numeric, right: Numeric): number {
  if (typeof left === "number" && typeof right === "number") return left - right;
  const [first, second] = [writtenInteger(left) ?? left, writtenInteger(right) ?? right];
  return first < second ? -1 : Number(first > second);
}

/** Where the string that opens at an offset ends, or the text's length if it never does. */
export function closingQuote(text: string, opening: number): number {
  for (let offset = text.indexOf('"', opening + 1); offset !== -1; offset = text.indexOf('"', offset + 1)) {
    let escapes = 0;
    while (text[offset - escapes - 1] === "\\") escapes++;
    if (escapes % 2 === 0) return offset;
  }
  return text.length;
}

/** Takes each `bigint` through code that uses the native `JSON`, as a string with a prefix that no data can guess. */
export class IntegerMarks {
  readonly prefix = crypto.randomUUID();
  readonly #marked = new RegExp(`"${this.prefix}(-?\\d+)"`, "g");

  /** For whole lines of JSON. */
  markText(text: string): string {
    if (!hasLongNumber(text)) return text;
    const token = /"|-?\d[\d.eE+-]*/g;
    let [marked, copied] = ["", 0];
    for (let found = token.exec(text); found; found = token.exec(text)) {
      if (found[0] === '"') token.lastIndex = closingQuote(text, found.index) + 1;
      const digits = found[0].length < 16 ? undefined : wholeNumber.exec(found[0])?.[1];
      if (digits === undefined || String(Number(digits)) === digits) continue;
      if (digits.replace("-", "").length > mostDigits) {
        throw new SyntaxError(`An integer has more than ${mostDigits} digits.`);
      }
      marked += `${text.slice(copied, found.index)}"${this.prefix}${digits}"`;
      copied = token.lastIndex;
    }
    return marked + text.slice(copied);
  }

  unmarkText(text: string): string {
    return text.replace(this.#marked, "$1");
  }

  /** A copy of JSON data. */
  mark<Value>(value: Value): Value {
    return JSON.parse(this.markText(toJson(value)));
  }

  /** Changes the value in place, without recursion, since `JSON.parse` reads deeper than the stack goes. */
  unmark(value: unknown, read: (digits: string) => Numeric = exactInteger): unknown {
    const root = { value };
    const open: Record<string, unknown>[] = [root];
    for (let container = open.pop(); container; container = open.pop()) {
      for (const key of Object.keys(container)) {
        const part = container[key];
        if (typeof part === "string" && part.startsWith(this.prefix)) {
          container[key] = read(part.slice(this.prefix.length));
        } else if (typeof part === "object" && part !== null) {
          // A list's items are read by their keys too.
          open.push(part as Record<string, unknown>);
        }
      }
    }
    return root.value;
  }
}

/** The first test is several times as quick as the second. */
function hasLongNumber(text: string): boolean {
  return sixteenDigits.test(text) && longNumber.test(text);
}
