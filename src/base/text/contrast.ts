import { asText } from "../../../schemas/json.js";

const shownAround = 80;

/** The start of a value, for a message. */
export function excerpt(value: unknown): string {
  return cut(asText(value), 0, 4 * shownAround);
}

/** A recorded value and a new one, each shown around the place where they first differ. */
export function contrast(recorded: unknown, now: unknown): string {
  const [before, after] = [asText(recorded), asText(now)];
  let same = 0;
  while (same < after.length && after[same] === before[same]) same += 1;
  const around = (text: string) => cut(text, Math.max(0, same - shownAround), same + shownAround);
  return `Recorded: ${around(before)} Now: ${around(after)}`;
}

function cut(text: string, from: number, to: number): string {
  return `${from > 0 ? "…" : ""}${text.slice(from, to)}${to < text.length ? "…" : ""}`;
}
