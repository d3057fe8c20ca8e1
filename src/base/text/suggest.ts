import { distance } from "fastest-levenshtein";

const longestName = 64;
const mostCandidates = 200;

/** ` Did you mean "topic"?` for the known name nearest to a wrong one, or nothing where none is near. */
export function didYouMean(wrong: string, known: Iterable<string>): string {
  const nearest = nearestName(wrong, known);
  return nearest === undefined ? "" : ` Did you mean "${nearest}"?`;
}

export function nearestName(wrong: string, known: Iterable<string>, most = mostCandidates): string | undefined {
  if (wrong.length > longestName) return undefined;
  let nearest: string | undefined;
  let least = Math.max(2, Math.floor(wrong.length / 3) + 1) + (wrong.length > 3 ? 1 : 0);
  let compared = 0;
  for (const name of known) {
    if (++compared > most) break;
    if (name === wrong || name.length > longestName) continue;
    const edits = distance(wrong.toLowerCase(), name.toLowerCase());
    if (edits < least) [nearest, least] = [name, edits];
  }
  return nearest;
}
