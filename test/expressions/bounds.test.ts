import { describe, expect, test } from "vitest";
import { compileData } from "../../src/chains/expressions/template.js";
import { bindingsOf, compile, evaluate, failureOf, untyped } from "./render.js";

const MiB = 1024 * 1024;
const doubled = `[1]${".map(x, [x, x])".repeat(40)}`;
const noise = Array.from({ length: 20_000 }, (_, index) => ((index * 2654435761) >>> 0).toString(2)).join("");
const values = { xs: Array(2000).fill(1), text: "a".repeat(MiB), noise };

describe("an evaluation is refused", () => {
  test.each([
    ["nested loops", "xs.map(a, xs.map(b, xs.map(c, 1)))"],
    ["even where an error would be absorbed", "xs.all(a, xs.all(b, xs.all(c, true))) || true"],
    ["a flood of absorbed errors", "xs.exists(a, xs.exists(b, b.c))"],
    ["shared structure as a result", doubled],
    ["shared structure as text", `size(json(${doubled}))`],
    ["shared structure compared", `${doubled} == ${doubled}`],
    ["a string that doubles", `[text]${".map(x, x + x)".repeat(40)}`],
    ["a list that doubles", `size([xs]${".map(x, x + x)".repeat(40)})`],
    ["a replacement that multiplies", "text.substring(0, 1000).replace('a', text)"],
    ["a search that is quadratic", "text.contains(text.substring(0, 99999) + 'b' + text.substring(0, 99999))"],
    ["a pattern whose automaton explodes", "noise.matches('1[01]{900}[23]')"],
  ])("%s", (_, expression) => {
    expect(failureOf(expression, values)).toMatchObject({
      code: "expression_failed",
      message: expect.stringMatching(/steps of work|over 32 MiB|too long to match/),
    });
  });

  test.each([
    ["doubles", { a: "{{input}}", b: "{{input}}" }],
    ["deepens", ["{{input}}"]],
  ])("when a value that is fed back %s, and its schema stays small", (_, data) => {
    let schema = {};
    for (let step = 0; step < 300; step++) schema = compileData(data, "", () => schema).schema;
    expect(JSON.stringify(schema).length).toBeLessThan(300_000);
    const template = compileData(data, "", untyped);
    expect(() => {
      let input = 1;
      for (let step = 0; step < 300; step++) input = template.render(bindingsOf({ input }));
    }).toThrow(/over 32 MiB or nested/);
  });
});

test("ordinary work on 4 MiB passes", () => {
  const text = "a line of some words\n".repeat(MiB / 5);
  expect(
    evaluate("text.split('\\n').filter(line, line.contains('some')).map(line, line.trim()).join('\\n') + '\\n'", {
      text,
    }),
  ).toBe(text);
  expect(evaluate("size(json(text.upperAscii().replace(' ', '_'))) > size(text)", { text })).toBe(true);
  expect(evaluate("sum(xs.map(x, x * 2))", { xs: Array(MiB).fill(100) })).toBe(200 * MiB);
});

test("a pattern that would backtrack is answered", () => {
  expect(evaluate("text.matches('^(a+)+$')", { text: `${"a".repeat(5000)}!` })).toBe(false);
});

test.each([
  ["brackets", `${"(".repeat(5000)}1${")".repeat(5000)}`],
  ["negations", `${"!".repeat(60_000)}true`],
  ["additions", `1${"+1".repeat(2000)}`],
  ["fields", `a${".a".repeat(20_000)}`],
])("an expression of thousands of %s is a fault", (_, expression) => {
  expect(compile(expression).faults).toHaveLength(1);
});
