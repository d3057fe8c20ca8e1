import { fromJson, IntegerMarks, isLargeInteger, toJson } from "../../../schemas/json-text.js";

const longDigits = /\d{16,21}/g;

/**
 * Takes integers past 2^53 across the sandbox's border. Inside they are `BigInt`s, which JavaScript refuses to mix with
 * numbers. One that the code gives back unchanged is an integer again, and any other `BigInt` is its digits as text.
 */
export function largeIntegers(source: string, inputs: string) {
  const { prefix } = new IntegerMarks();
  const given = new Set<string>();
  const mark = (_: string, value: unknown) => {
    if (!isLargeInteger(value)) return value;
    given.add(String(value));
    return prefix + value;
  };
  const marked = /\d{16}/.test(inputs) ? toJson(fromJson(inputs), mark) : inputs;

  return {
    prefix,
    inputs: marked,
    unmark: (json: string) =>
      json.replace(new RegExp(`"${prefix}(-?\\d+)"`, "g"), (_, digits) => (given.has(digits) ? digits : `"${digits}"`)),
    /**
     * A number in a result that has used up its precision, or that longer digits in the code or its inputs round to.
     * The latter is looked for in text too, such as an address that the code has put together.
     */
    findRounded(json: string): number | undefined {
      if (!/\d{16}/.test(json)) return undefined;
      const written = new Set(`${source} ${inputs}`.match(longDigits));
      const rounded = new Set([...written].filter((digits) => String(Number(digits)) !== digits).map(Number));
      const roundedInText = new Set([...rounded].map(String).filter((digits) => !written.has(digits)));
      let found: number | undefined;
      toJson(fromJson(json), (_, value) => {
        if (typeof value === "string" && !value.startsWith(prefix)) {
          for (const digits of value.match(longDigits) ?? []) if (roundedInText.has(digits)) found = Number(digits);
        } else if (typeof value === "number" && isLargeInteger(value)) {
          if (rounded.has(Math.abs(value)) || /\d{15}[1-9]/.test(String(value))) found = value;
        }
        return value;
      });
      return found;
    },
  };
}
