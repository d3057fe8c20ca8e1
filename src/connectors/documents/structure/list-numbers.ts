const romans = { m: 1000, cm: 900, d: 500, cd: 400, c: 100, xc: 90, l: 50, xl: 40, x: 10, ix: 9, v: 5, iv: 4, i: 1 };
const highest = 3999;

/** A list item's number in one of the styles that HTML names: "1", "a", "A", "i" or "I". */
export function listNumber(number: number, style: string): string {
  if (!/^[ai]$/i.test(style) || !(number >= 1 && number <= highest)) return String(number);
  const text = /a/i.test(style) ? letters(number) : roman(number);
  return /[AI]/.test(style) ? text.toUpperCase() : text;
}

function letters(number: number): string {
  return number < 1 ? "" : letters(Math.floor((number - 1) / 26)) + String.fromCharCode(97 + ((number - 1) % 26));
}

function roman(number: number): string {
  const [sign, value] = Object.entries(romans).find(([, value]) => value <= number) ?? [];
  return value ? sign + roman(number - value) : "";
}
