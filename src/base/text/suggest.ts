import { distance } from "fastest-levenshtein";

const longestName = 64;
const mostCandidates = 200;

/** ` Did you mean "topic"?` for the known name nearest to a wrong one, or nothing where none is near. */
export function didYouMean(wrong: string, known: Iterable<string>): string {
  if (wrong.length > longestName) return "";
  let nearest: string | undefined;
  let least = Math.max(2, Math.floor(wrong.length / 3) + 1) + (wrong.length > 3 ? 1 : 0);
  let compared = 0;
  for (const name of known) {
    if (++compared > mostCandidates) break;
    if (name === wrong || name.length > longestName) continue;
    const edits = distance(wrong.toLowerCase(), name.toLowerCase());
    if (edits < least) [nearest, least] = [name, edits];
  }
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
}
