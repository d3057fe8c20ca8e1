import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { againstOf, peers, stores } from "./contestants.mjs";
import { median, ratios, rounded } from "./statistics.mjs";

const folder = join(import.meta.dirname, "../results");

export const readResults = (title) => JSON.parse(readFileSync(join(folder, `${title}.json`), "utf8"));

function withSpread(each) {
  return `${rounded(median(each))}× (${rounded(Math.min(...each))}–${rounded(Math.max(...each))})`;
}

/** Saves what `inRounds` gave, and prints it as Markdown: each figure's median, and its ratio to `base` with the range. */
export function report(title, results, base) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${title}.json`), JSON.stringify(results));
  const names = Object.keys(results);
  const figures = [...new Set(Object.values(results).flatMap(Object.keys))];
  const cellOf = (name, figure) => {
    const [values, bases] = [results[name][figure], name === base ? undefined : results[base]?.[figure]];
    if (!values) return "";
    return bases ? `${rounded(median(values))}, ${withSpread(ratios(values, bases))}` : rounded(median(values));
  };
  const rows = figures.map((figure) => [figure, ...names.map((name) => cellOf(name, figure))]);
  const table = [[title, ...names], ["---", ...names.map(() => "---")], ...rows];
  console.log(`\n${table.map((row) => `| ${row.join(" | ")} |`).join("\n")}\n`);
}

/** Prints a ratio beside its target. A miss fails the benchmark, once the rest has run. */
export function judge(what, each, { atMost = Number.POSITIVE_INFINITY, atLeast = 0 }) {
  const holds = median(each) <= atMost && median(each) >= atLeast;
  const target = atLeast > 0 ? `at least ${atLeast}` : `at most ${atMost}`;
  console.log(`${holds ? "met" : "MISSED"}: ${what} ${withSpread(each)}, ${target}×`);
  if (!holds) process.exitCode = 1;
}

/** Holds Chainyard on SQLite to its ceiling over the floor and its lead over the best peer, where those were run. */
export function judgeChainyard(results, figure, { ceiling, lead }) {
  const ours = results.chainyard?.[figure];
  const [best] = peers
    .flatMap((peer) => (results[peer] ? [results[peer][figure]] : []))
    .sort((a, b) => median(a) - median(b));
  if (ours && results.floor)
    judge(`${figure}, over the floor`, ratios(ours, results.floor[figure]), { atMost: ceiling });
  if (ours && best && lead) judge(`${figure}, lead over the best peer`, ratios(best, ours), { atLeast: lead });
}

/** Holds Chainyard to what the other checkout takes, on each store where both were run. */
export function judgeAgainst(results, figure) {
  for (const name of stores.filter((store) => results[againstOf(store)])) {
    const each = ratios(results[name][figure], results[againstOf(name)][figure]);
    judge(`${figure}, ${name} over the other checkout`, each, { atMost: 1 });
  }
}
