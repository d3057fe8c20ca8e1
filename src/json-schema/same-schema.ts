import { isObject, type JsonSchema } from "../../schemas/json.js";

/** Answers for pairs of objects, so that structure which is shared many times is compared once. */
export class PairMemo {
  readonly #answers = new Map<object, Map<object, boolean>>();

  answer(left: object, right: object, decide: () => boolean): boolean {
    const answers = this.#answers.get(left) ?? new Map<object, boolean>();
    this.#answers.set(left, answers);
    const answer = answers.get(right) ?? decide();
    answers.set(right, answer);
    return answer;
  }
}

/** Whether two schemas are written alike, whatever the order of their keys. */
export function sameSchema(a: JsonSchema, b: JsonSchema): boolean {
  return a === b || sameJson(a, b, new PairMemo());
}

export function sameJson(left: unknown, right: unknown, memo: PairMemo): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    const sameItems = () => left.every((item, index) => sameJson(item, right[index], memo));
    return left.length === right.length && memo.answer(left, right, sameItems);
  }
  if (!isObject(left) || !isObject(right)) return false;
  return memo.answer(left, right, () => {
    const keys = Object.keys(left);
    if (keys.length !== Object.keys(right).length) return false;
    return keys.every((key) => Object.hasOwn(right, key) && sameJson(left[key], right[key], memo));
  });
}
