const letters = "\\u0590-\\u065f\\u066e-\\u06ef\\u06fa-\\u08ff";
export const rightToLeft = new RegExp(`[${letters}]`);
const everyRightToLeft = new RegExp(`[${letters}]`, "g");
const rightToLeftRun = new RegExp(`[${letters}](?:[^A-Za-zÀ-ɏ]*[${letters}])?`, "g");
/** What still runs from left to right inside such text: a raised or lowered piece, Latin words, and a number. */
const island =
  /[\ufdd0\ufdd1][^\ufdd2]*\ufdd2|[A-Za-zÀ-ɏ](?:[\wÀ-ɏ .,:/@&'+-]*[A-Za-zÀ-ɏ\d])?|\p{Nd}+(?:[.,:/٫٬-]\p{Nd}+)*%?|./gsu;
/** Word draws the space after a Latin word on its other side. */
const unspacedLatin = new RegExp(`[A-Za-z](?=\\p{L})(?=[${letters}])`, "gu");
const mirrors: Record<string, string> = { "(": ")", ")": "(", "[": "]", "]": "[" };

export function isMostlyRightToLeft(text: string): boolean {
  return (
    rightToLeft.test(text) && (text.match(everyRightToLeft)?.length ?? 0) >= (text.match(/[A-Za-z]/g)?.length ?? 0) / 2
  );
}

/** A line as it is read, from the line as it is seen. */
export function inReadingOrder(seen: string): string {
  if (!rightToLeft.test(seen)) return seen;
  return isMostlyRightToLeft(seen) ? reversed(seen) : seen.replace(rightToLeftRun, reversed);
}

function reversed(seen: string): string {
  const text = (seen.match(island) ?? []).reverse().join("").replace(unspacedLatin, "$& ");
  // Some programs store a bracket as it looks, and some as it is meant.
  return /^[^([]*[)\]].*[([][^)\]]*$/.test(text)
    ? text.replace(/[()[\]]/g, (bracket) => mirrors[bracket] ?? bracket)
    : text;
}
