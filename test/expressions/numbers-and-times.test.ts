import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { exactInteger } from "../../schemas/json-text.js";
import { tries } from "../support/tries.js";
import { compile, evaluate, failureOf } from "./render.js";

describe("integers", () => {
  const id = 7300000000000000123n;

  test("are added, subtracted, multiplied and compared exactly, whatever their size", () => {
    const integer = fc.oneof(
      fc.bigInt(-9n, 9n),
      fc.bigInt(2n ** 53n - 9n, 2n ** 53n + 9n),
      fc.bigInt(-(2n ** 65n), 2n ** 65n),
    );
    fc.assert(
      fc.property(integer, integer, (a, b) => {
        const results = evaluate("[a + b, a - b, a * b, -a, sum([a, b]), a < b, a == b, max(a, b) == a]", {
          a: exactInteger(a),
          b: exactInteger(b),
        });
        expect(results.map(String)).toEqual([a + b, a - b, a * b, -a, a + b, a < b, a === b, a >= b].map(String));
      }),
      tries(500),
    );
  });

  test.each([
    ["9007199254740993", 9007199254740993n],
    ["[id % 1000, (id - 123) / 1000, abs(-id), floor(id), round(id, 2)]", [123, 7300000000000000, id, id, id]],
    ["[int(string(id)), type(id), {id: 1}[id], json([id])]", [id, "int", 1, `[${id}]`]],
    ["[1e20 * 1e20 * 0.5, 6.02e23 * 2]", [5e39, 1.204e24]],
  ])("%s is exact", (expression, value) => expect(evaluate(expression, { id })).toEqual(value));

  test.each(["id / 1000", "id * 0.5", "id + 0.5", "double(id)", "double(string(id))"])(
    "%s would round, and fails",
    (expression) => expect(failureOf(expression, { id }).message).toContain(`would round the number ${id}`),
  );

  test("cannot grow without end", () => {
    expect(failureOf("n * n", { n: 10n ** 600n + 1n }).message).toContain("more than 1000 digits");
  });
});

describe("times", () => {
  const values = { t: Date.parse("2025-03-01T02:05:06.007Z") / 1000, la: "America/Los_Angeles" };

  test.each([
    [
      "[t.getDate(la), t.getDayOfMonth(la), t.getMonth(la), t.getDayOfWeek(la), t.getDayOfYear(la)]",
      [28, 27, 1, 5, 58],
    ],
    [
      "[t.getHours(), t.getHours(la), t.getMinutes('Asia/Kathmandu'), t.getSeconds(), t.getMilliseconds()]",
      [2, 18, 50, 6, 7],
    ],
    ["[t.getHours('+05:30'), t.getHours('-02:30'), t.getHours('02:00'), t.getHours('UTC')]", [7, 23, 4, 2]],
    ["timestamp('2025-01-01T00:00:00Z').getFullYear(la)", 2024],
    [
      "['2025-03-09T09:59:59Z', '2025-03-09T10:00:00Z'].map(x, isoTime(timestamp(x), la))",
      ["2025-03-09T01:59:59-08:00", "2025-03-09T03:00:00-07:00"],
    ],
    ["[isoDate(t, la), today(la), today()]", ["2025-02-28", "2025-01-30", "2025-01-31"]],
    ["[duration('50h').getHours(), (timestamp('2025-01-03') - timestamp('2025-01-01')).getMinutes()]", [50, 2880]],
    ["(timestamp('2025-01-01') + duration('50h')).getHours()", 2],
  ])("%s", (expression, value) => expect(evaluate(expression, values)).toEqual(value));

  test("a zone that does not exist is found by the check where it is written out, and else by the run", () => {
    expect(compile("t.getDate('Mars/Olympus')").faults[0].message).toContain('"Mars/Olympus" is not a time zone');
    expect(failureOf("t.getDate(zone)", { ...values, zone: "Paris" }).message).toContain("expected a time zone");
  });
});
