const longestAnswer = 1000;
const dressing = new Set(" \t\r\n\"'`*_~#>[]()“”‘’«»「」.!?,;。！？，；");

/** Case, quotes, markup and closing punctuation do not count. A sign that is part of a word, as in `C#`, does. */
function undressed(text: string): string {
  const plain = text.replace(/<\/?[a-z]+>/gi, "").toLowerCase();
  let [start, end] = [0, plain.length];
  while (start < end && dressing.has(plain.charAt(start))) start += 1;
  while (end > start && dressing.has(plain.charAt(end - 1)) && plain[end - 1] !== "#") end -= 1;
  return plain.slice(start, end);
}

/**
 * Finds the label that a choice stands for: the one that it equals, or else the only one that it equals once both
 * are undressed and a lead-in that ends in a colon is dropped. It never looks for a label inside a sentence.
 */
export function labelMatcher(labels: string[]): (choice: string) => string | undefined {
  const exact = new Set(labels);
  const loose = new Map<string, string | undefined>();
  for (const label of labels) {
    const key = undressed(label);
    loose.set(key, loose.has(key) || key === "" ? undefined : label);
  }
  return (choice) => {
    if (exact.has(choice)) return choice;
    if (choice.length > longestAnswer) return undefined;
    const starts = [0, ...Array.from(choice.matchAll(/[:：]/g), (colon) => colon.index + 1)];
    const key = starts.map((start) => undressed(choice.slice(start))).find((rest) => loose.has(rest));
    return key === undefined ? undefined : loose.get(key);
  };
}
