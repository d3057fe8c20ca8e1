import { distance } from "fastest-levenshtein";

const mostCandidates = 200;
const longestName = 64;

/**
 * The name that this one is probably a slip of the pen for. It is stricter than `didYouMean`, which advises on a name
 * that is known to be wrong: `text1` beside `text2`, or `date` beside `rate`, is no slip.
 */
export function nearMissOf(name: string, others: Iterable<string>): string | undefined {
  if (name.length > longestName) return undefined;
  let compared = 0;
  for (const other of others) {
    if (++compared > mostCandidates) break;
    if (other !== name && Math.abs(other.length - name.length) <= 3 && isSlip(name, other)) return other;
  }
  return undefined;
}

function isSlip(name: string, other: string): boolean {
  const plain = (text: string) => text.toLowerCase().replace(/[_-]/g, "");
  const [a, b] = [plain(name), plain(other)];
  if (a === b) return a.length > 1;
  const withoutSuffix = (text: string) => text.replace(/\d|_[a-z]$|[A-Z]$/g, "");
  if (Math.max(a.length, b.length) < 4 || withoutSuffix(name) === withoutSuffix(other)) return false;
  const edits = distance(a, b);
  if (edits === 1) return a.length !== b.length || (a.length > 4 && a[0] === b[0]);
  if (edits !== 2 || a.length !== b.length) return false;
  const at = [...a].findIndex((letter, index) => letter !== b[index]);
  return a === `${b.slice(0, at)}${b[at + 1]}${b[at]}${b.slice(at + 2)}`;
}
