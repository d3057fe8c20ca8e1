import type { CaseScore } from "../../../schemas/batch.js";
import { asText, isObject, type Values } from "../../../schemas/json.js";
import { toJson } from "../../../schemas/json-text.js";
import { sortedKeys } from "../../base/digest.js";
import { ChainyardError } from "../../base/errors.js";
import { didYouMean } from "../../base/text/suggest.js";
import type { OutputShape } from "../../chains/compiler/output-shape.js";
import { quote, typesOf } from "../../chains/json-schema/json-types.js";
import { asSchema } from "../../chains/json-schema/keywords.js";
import { ballotOf } from "../../chains/kinds/comparison/vote.js";
import { typedCell } from "../datasets/typed-case.js";

/** The built-in scorer. It compares as a vote does, and an object of wanted outputs scores the share that match. */
export function match(output: unknown, outputs: Values, written: unknown): CaseScore {
  const expected = readLike(output, written);
  const wanted = isObject(expected) ? Object.entries(expected) : [];
  if (wanted.length === 0) {
    return isSame(output, expected) ? { score: 1 } : { score: 0, reason: `${difference(output, expected)}.` };
  }
  // The wanted names may be those of the main output's own fields.
  const given = new Map([...Object.entries(isObject(output) ? output : {}), ...Object.entries(outputs)]);
  const misses = wanted
    .filter(([name, value]) => !given.has(name) || !isSame(given.get(name), readLike(given.get(name), value)))
    .map(
      ([name, value]) =>
        `${name}: ${given.has(name) ? difference(given.get(name), value) : "There is no such output"}.`,
    );
  return { score: (wanted.length - misses.length) / wanted.length, reason: misses.join(" ") || undefined };
}

/** Refuses a mistyped name of a wanted output, which would score 0 once every case had been paid for. */
export function checkExpected(expected: unknown, { outputs, main, unknown }: OutputShape): void {
  const mayBeAnyObject = !main.properties && (typesOf(main)?.includes("object") ?? true);
  if (!isObject(expected) || unknown || mayBeAnyObject) return;
  const known = [...outputs.keys(), ...Object.keys(asSchema(main.properties))];
  const unwanted = known.filter((name) => !Object.hasOwn(expected, name));
  for (const name of Object.keys(expected)) {
    const hint = known.includes(name) ? "" : didYouMean(name, unwanted);
    if (hint)
      throw new ChainyardError("invalid_request", `It expects "${name}", which the chain does not give.${hint}`);
  }
}

/** Where no schema gave a cell its type, as for the output of `code`, the value that it is compared with does. */
function readLike(given: unknown, cell: unknown): unknown {
  if (typeof given === "string") return cell;
  const type = typeof given;
  return typedCell(cell, { type: type === "boolean" || type === "object" ? type : "number" });
}

function isSame(given: unknown, wanted: unknown): boolean {
  const inOrder = (value: unknown) =>
    typeof value === "object"
      ? toJson(value, (_, part: unknown) => (isObject(part) ? sortedKeys(part) : part))
      : asText(value);
  return ballotOf(inOrder(given).normalize()) === ballotOf(inOrder(wanted).normalize());
}

function difference(given: unknown, wanted: unknown): string {
  return `Expected ${quote(wanted)}, and got ${quote(given)}`;
}
