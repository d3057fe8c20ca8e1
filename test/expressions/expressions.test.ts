import { describe, expect, test } from "vitest";
import { compile, evaluate, failureOf } from "./render.js";

const values = {
  n: 7,
  text: "Hello, World",
  list: [3, 1, 2],
  user: { name: "Zoë", note: null },
  labels: ["a", "b", "c"],
};

describe("an expression gives", () => {
  test.each([
    ["n + 1", 8],
    ["n / 2", 3.5],
    ["-n % 4 * 2 - 0.5", -6.5],
    ["0 * -1", 0],
    ["0x10 + 2u", 18],
    ["1 == 1.0 && 'a' < 'b' && false < true && 1 != '1'", true],
    ["{'a': [1], 'b': 2} == {'b': 2, 'a': [1]}", true],
    ["list + ['x']", [3, 1, 2, "x"]],
    ["[2 in list, 'name' in user, 'toString' in user, [1] in [[1]]]", [true, true, false, true]],
    ["n > 5 ? list[0] : user['name']", 3],
    ["{1: 'a'}[1]", "a"],
    [
      "[has(n), has(absent), has(user.note), has(absent.a.b), has(list[3]), has(n.a)]",
      [true, false, true, false, false, false],
    ],
    ["[user.?age.orValue(30), user.?name.orValue(''), absent.orValue(1), user.?a.b]", [30, "Zoë", 1, null]],
    ["[user.?age.or(list[?1]).value(), list[?9].hasValue()]", [1, false]],
    ["[list.all(x, x > 0), list.exists(x, x > 3), list.exists_one(x, x > 2)]", [true, false, true]],
    ["list.filter(x, x > 1).map(x, x * n)", [21, 14]],
    ["list.map(x, x > 1, list.map(x, x)[0] + x)", [6, 5]],
    ["user.map(key, key)", ["name", "note"]],
    ["cel.bind(n, n * 2, n + n)", 28],
    ["[1 / 0 > 1 || true, absent && false, [0, 1].exists(x, 1 / x == 1)]", [true, false, true]],
    ["[size('😀é'), list.size(), size(user)]", [2, 3, 2]],
    ["text.contains('lo, W') && text.startsWith('He') && text.endsWith('ld') && list.contains(1)", true],
    ["[text.matches('(?i)^hello'), text.matches(r'\\d'), text.matches('^' + 'H')]", [true, false, true]],
    ["['ÉaB'.lowerAscii(), 'éaB'.upperAscii(), text.upperAscii(), ' a '.trim()]", ["Éab", "éAB", "HELLO, WORLD", "a"]],
    [
      "['a,b,'.split(','), 'a,b,c'.split(',', 2), 'a😀'.split('')]",
      [
        ["a", "b", ""],
        ["a", "b,c"],
        ["a", "😀"],
      ],
    ],
    ["['aaa'.replace('a', '$&'), 'aaa'.replace('a', 'b', 2), 'ab'.replace('', '-')]", ["$&$&$&", "bba", "-a-b-"]],
    ["['😀abc'.substring(1, 3), 'abc'.substring(1, 99), '😀a'.charAt(0)]", ["ab", "bc", "😀"]],
    ["['😀aba'.indexOf('a'), 'aba'.indexOf('a', 1), 'aba'.lastIndexOf('a'), 'a'.indexOf('z')]", [1, 2, 2, -1]],
    ["[int('42'), int(-2.9), double('1e2'), string(1.5), bool('true')]", [42, -2, 100, "1.5", true]],
    ["[type(n) == int, type(list) == list, type(1.5) in [int, double], type(null)]", [true, true, true, "null_type"]],
    ["[json(user), json('a'), list.join('-')]", ['{"name":"Zoë","note":null}', '"a"', "3-1-2"]],
    [
      "[sum(list), sum([]), min(list), max(1, 2), round(-2.5), round(1.256, 2), math.floor(1.9)]",
      [6, 0, 1, 2, -3, 1.26, 1],
    ],
    [
      "[[list, [1]].flatten().distinct().sort(), list.reverse().slice(1)]",
      [
        [1, 2, 3],
        [1, 3],
      ],
    ],
    ["[oxford([]), oxford(['a']), oxford(['a', 'b']), oxford(labels, 'and')]", ["", "a", "a or b", "a, b, and c"]],
    ["oxford(labels) + '\\n' + numbered(['a', [1]])", "a, b, or c\n1. a\n2. [1]"],
    ["isoDate(timestamp(today()) + duration('24h'))", "2025-02-01"],
    ["isoTime(timestamp('2025-01-31T10:00:00+01:00') - duration('1h30m'))", "2025-01-31T07:30:00Z"],
    ["timestamp(today()).getDayOfWeek()", 5],
  ])("%s", (expression, expected) => {
    expect(evaluate(expression, values)).toEqual(expected);
  });
});

describe("a failure names the expression, its place and the cause", () => {
  test.each([
    ["n / 0", "divides by zero"],
    ["1e308 * 10", "not a finite number"],
    ["text + n", "convert one with string()"],
    ["user.nmae", 'Did you mean "name"?'],
    ["user.constructor", 'no field "constructor"'],
    ["list.length", 'no item "length"'],
    ["list[3]", "a list of 3 has no item 3"],
    ["n ? 1 : 2", "expected true or false"],
    ["1 / 0 > 1 && true", "divides by zero"],
    ["int('1.5')", "whole number"],
    ["double('')", "expected a number"],
    ["{'a': 1, 'a': 2}", "repeated"],
    ["timestamp('2025-02-30')", "expected a time"],
    ["text.matches('(' + '')", "is not RE2"],
  ])("%s", (expression, cause) => {
    const { code, message } = failureOf(expression, values);
    expect(code).toBe("expression_failed");
    expect(message).toContain(`{{ ${expression} }} at /output`);
    expect(message).toContain(cause);
  });

  test("an absent name is a missing input", () => {
    expect(failureOf("topic + 1")).toMatchObject({
      code: "missing_input",
      message: expect.stringContaining('"topic"'),
    });
  });
});

describe("what could never work is a fault", () => {
  test.each([
    ["1 +", "column 7. It ends too soon."],
    ["a b", "column 6"],
    ["", "empty"],
    ["text.startWith('a')", 'Did you mean "startsWith"?'],
    ["len(list)", 'Did you mean "size"?'],
    ["toString(1)", "no function"],
    ["text.contains()", '"contains" takes 1 argument, not 0'],
    ["today(1, 2)", "takes 0 to 1 argument"],
    ["list.map(1, 2)", "variable"],
    ["list.filter(x)", "takes a variable and an expression"],
    ["has(1 + 1)", "may be absent"],
    ["text.matches('(?=a)')", "is not RE2"],
    ["b'a'", "no bytes"],
  ])("%s", (expression, cause) => {
    expect(compile(expression).faults).toEqual([
      { path: "/output", code: "invalid_expression", message: expect.stringContaining(cause) },
    ]);
  });
});

test("keys that JavaScript treats specially are ordinary data", () => {
  const input = JSON.parse('{"__proto__": {"a": 1}, "constructor": "Ferrari"}');
  expect(evaluate("[input.constructor, input['__proto__'].a, has(input.a)]", { input })).toEqual(["Ferrari", 1, false]);
  expect(evaluate("json({'__proto__': {'a': 1}})")).toBe('{"__proto__":{"a":1}}');
});
