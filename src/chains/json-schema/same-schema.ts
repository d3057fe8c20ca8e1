import { isObject, type JsonSchema } from "../../../schemas/json.js";

/** Answers for pairs of objects that never change, so that structure which is shared many times is compared once. */
export class PairMemo {
  readonly #answers = new WeakMap<object, WeakMap<object, boolean>>();

  answer(left: object, right: object, decide: () => boolean): boolean {
    const answers = this.#answers.get(left) ?? new WeakMap<object, boolean>();
    this.#answers.set(left, answers);
    const answer = answers.get(right) ?? decide();
    answers.set(right, answer);
    return answer;
  }
}

const compared = new PairMemo();

/** Whether two schemas are written alike, whatever the order of their keys. */
export function sameSchema(a: JsonSchema, b: JsonSchema): boolean {
  return samePart(a, b);
}

/** The same for any two parts of schemas. */
export function samePart(left: unknown, right: unknown): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    const sameItems = () => left.every((item, index) => samePart(item, right[index]));
    return left.length === right.length && compared.answer(left, right, sameItems);
  }
  if (!isObject(left) || !isObject(right)) return false;
  return compared.answer(left, right, () => {
    const keys = Object.keys(left);
    if (keys.length !== Object.keys(right).length) return false;
    return keys.every((key) => Object.hasOwn(right, key) && samePart(left[key], right[key]));
  });
}
