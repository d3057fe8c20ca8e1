import { toJson } from "../../../schemas/json-text.js";
import type { Edit, Example } from "./edits.js";
import { gatherExamples, type Pool } from "./gather-examples.js";
import { labelsOf } from "./roles.js";
import type { Search } from "./search.js";
import { shuffled } from "./split-cases.js";

/** How many examples each round tries. Rounds go on while they gain. */
const rounds = [
  { written: [4, 8], nearest: 5 },
  { written: [16, 8], nearest: 10 },
  { written: [2, 12], nearest: 3 },
  { written: [8, 16], nearest: 20 },
];
const mostWritten = 40;
const mostVoters = 200;

interface Option {
  change: string;
  edit: Edit;
}

/** Gives each step in turn a set of examples, and keeps a set that makes the whole chain better. */
export async function searchExamples(search: Search): Promise<void> {
  const { dataset = "", seed } = search.lab.job.plan;
  for (const [number, round] of rounds.entries()) {
    if (await search.isPerfect()) return;
    const earlier = search.best;
    // The last step comes first: until its answers are good, no case scores well enough to teach the others.
    const pools = (await gatherExamples(search)).reverse();
    const lists = pools.map((pool) => optionsFor(pool, round, dataset, `${seed} ${number}`));
    const longest = Math.max(0, ...lists.map((list) => list.length));
    for (let rank = 0; rank < longest; rank++) {
      const offered = pools.flatMap(({ role }, index) => {
        const option = lists[index]?.[rank];
        return option ? [{ role, ...option }] : [];
      });
      // Some steps gain only together, so each one's likeliest is first tried with the others'.
      const groups = [...(rank === 0 && offered.length > 1 ? [offered] : []), ...offered.map((one) => [one])];
      for (const group of groups) {
        if (await search.isPerfect()) return;
        const change = group.length > 1 ? "examples for every step" : (group[0]?.change ?? "");
        await search.race({ method: "examples", change, edits: group.map(({ role, edit }) => [role, edit]) });
      }
    }
    if (number > 0 && search.best === earlier) return;
  }
}

/** The cheapest to try come first. */
function optionsFor(
  pool: Pool,
  { written, nearest }: (typeof rounds)[number],
  dataset: string,
  salt: string,
): Option[] {
  const { role, examples, fitsDataset } = pool;
  const labels = role.gives === "label" ? labelsOf(role.step).length : 0;
  const [few = [], more = []] = written.map((count, index): Option[] => {
    // A choice is shown every label equally often.
    const wanted = labels > 0 ? labels * Math.ceil(count / 4) : count;
    const set = varied(examples, Math.min(wanted, mostWritten), `${salt} ${index}`);
    const change = set.length === 1 ? "1 example" : `${set.length} examples`;
    return set.length > 0 ? [{ change, edit: { examples: set, min_confidence: undefined } }] : [];
  });
  const source = fitsDataset && role.takes === "nearest" ? { dataset, nearest } : undefined;
  const near = source
    ? [{ change: `the ${nearest} nearest examples`, edit: { examples: source, min_confidence: undefined } }]
    : [];
  if (labels === 0 || role.step.tools || (!source && examples.length === 0)) return [...few, ...near, ...more];

  const voters = source ?? varied(examples, mostVoters, salt);
  const vote = `a vote of the ${source ? `${nearest} ` : ""}nearest examples`;
  return [
    { change: vote, edit: { examples: voters, min_confidence: 0 } },
    ...(source
      ? [{ change: `${vote}, or the model where it is close`, edit: { examples: source, min_confidence: 0.6 } }]
      : []),
    ...near,
    ...few,
    ...more,
  ];
}

/** A draw with no input twice, in which no answer comes a second time before every other has come once. */
function varied(examples: Example[], count: number, salt: string): Example[] {
  const seen = new Map<string, number>();
  const distinct = new Map(shuffled(examples, salt).map((example) => [toJson(example.input), example]));
  const ranked = Array.from(distinct.values(), (example) => {
    const answer = toJson(example.output);
    seen.set(answer, (seen.get(answer) ?? 0) + 1);
    return { example, repeats: seen.get(answer) ?? 0 };
  });
  return ranked
    .sort((a, b) => a.repeats - b.repeats)
    .slice(0, count)
    .map(({ example }) => example);
}
