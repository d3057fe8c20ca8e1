import { asText } from "../../../../schemas/json.js";

const closing = new Set(" .!?,;:。！？，；");

/** Case, spacing and closing punctuation do not count. Other signs do: `1.5` is not `15`, nor `-3` `3`. */
export function ballotOf(answer: unknown): string {
  const text = asText(answer).trim().toLowerCase().replace(/\s+/g, " ");
  let end = text.length;
  while (end > 0 && closing.has(text.charAt(end - 1))) end -= 1;
  return end === 0 ? text : text.slice(0, end);
}

/** The index of the first of the most common answers; a tie goes to the earliest. */
export function vote(answers: unknown[]): number {
  const tallies = new Map<string, { first: number; votes: number }>();
  for (const [index, answer] of answers.entries()) {
    const ballot = ballotOf(answer);
    const tally = tallies.get(ballot) ?? { first: index, votes: 0 };
    tallies.set(ballot, { first: tally.first, votes: tally.votes + 1 });
  }
  return [...tallies.values()].reduce((best, tally) => (tally.votes > best.votes ? tally : best)).first;
}
