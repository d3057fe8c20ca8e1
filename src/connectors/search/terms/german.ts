const shortestCompound = 7;
const shortestPart = 3;
/** Only a word this long is likely to have a part in its middle. */
const shortestOfThree = 15;
const shortestMiddle = 4;

const syllableStart = /^(?:sch[lmnrw]?|s[pt]r?|pf[lr]?|[bfgk][lr]|[dpt]r|pl|kn|zw|qu|th|[^aeiouyx])?[aeiouy]/;
const syllableEnd = /[aeiouy](?:[hlmnr]{0,2}(?:ch|ck|t?sch|pf|tz|ng|nk|ff|ss|tt|[bdfgkpstxz])?(?:s?t|d)?s?)$/;

/** "Kuendigung" is how "Kündigung" is typed without the letter. */
export function withoutSpelledUmlauts(word: string): string {
  return word.replace(/(?<![aeq])ue|ae|oe/g, ([vowel = ""]) => vowel);
}

/**
 * What a folded word may be a compound of. With no dictionary, it is cut wherever one syllable can end and another
 * start. Most of the pieces are not words, and do no harm because nobody looks for them.
 */
export function compoundParts(word: string): string[] {
  if (word.length < shortestCompound) return [];
  const cuts: number[] = [];
  for (let at = shortestPart; at <= word.length - shortestPart; at++) {
    const splitsASound = /^(?:a[aiu]|ie|oo|c[hk])/.test(word.slice(at - 1)) || word.startsWith("sch", at - 1);
    if (!splitsASound && syllableEnd.test(word.slice(0, at)) && syllableStart.test(word.slice(at))) cuts.push(at);
  }
  const ends = word.length < shortestOfThree ? [] : cuts;
  return cuts.flatMap((at) => {
    const starts = [word.slice(0, at), ...ends.map((end) => word.slice(at, end)).filter(isMiddle)];
    // An "s" often joins two parts, as in "Arbeitszeit".
    return [
      ...starts,
      ...starts.filter((part) => /.{4}s$/.test(part)).map((part) => part.slice(0, -1)),
      word.slice(at),
    ];
  });
}

function isMiddle(part: string): boolean {
  return part.length >= shortestMiddle && part.length < shortestOfThree;
}
