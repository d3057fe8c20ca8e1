import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, test } from "vitest";
import { locate } from "../../src/base/text/locate.js";
import { parseData, parseYamlDocuments } from "../../src/base/text/parse-data.js";
import { scanJson } from "../../src/base/text/scan-json.js";
import { mostYamlItems } from "../../src/base/text/yaml-tree.js";
import { tries } from "../support/tries.js";

const parse = (text, format?, maxDepth = 128) => parseData(text, { format, maxDepth });

describe("a mistake is named with its place", () => {
  test.each([
    ['{"a": 1,\r\n "b": 2,\r\n}', "JSON at line 2, column 8: a trailing comma"],
    ["[1, 2,]", "line 1, column 6: a trailing comma"],
    ['// note\n{"a": 1}', "line 1, column 1: JSON has no comments"],
    ['{"a": 1 /* note */}', "column 9: JSON has no comments"],
    ["{“a”: 1}", "column 2: this is a curly quote"],
    ["{\"a\": 'b'}", "column 7: JSON strings take double quotes"],
    ['{"a": True}', "only words are true"],
    ['{"a": 1\n "b": 2}', 'line 2, column 2: expected "," or "}"'],
    ['{"a": "one\ntwo"}', "column 11: a string cannot hold a line break"],
    ['{"a": "C:\\dir"}', "column 10: this backslash starts no escape"],
    ['{"a": "open', "column 7: this string is never closed"],
    ['{"a": [1', "the text ends where"],
    ['{"a": 01}', "not a JSON number"],
    ["{}\n{}", "line 2, column 1: expected the end"],
    ["a:\n\tb: 1", "YAML at line 2, column 1: YAML is indented with spaces"],
    ["a:\n\u00a0\u00a0b: 1", "line 2, column 1: this line is indented with no-break spaces"],
    ["a: 1\nb: 2\na: 3", 'line 3, column 1: the key "a" is a duplicate'],
    ["type: llm\nprompt: {{input}}", "line 2, column 9: YAML reads an unquoted {{"],
    ["prompt: {{ input }} please", "YAML reads an unquoted {{"],
    ["- {{a}}: {{b}}", "YAML reads an unquoted {{"],
    ["with: { a: Hi {{b}} }", "needs quotes"],
    ["prompt: Answer this: now", 'put quotes around text that holds ": "'],
    ["limits:\n  runs:\u00a05", "line 2, column 3: a no-break space follows"],
    ["# A note: this\ntype:\u00a0llm\nprompt: Hi", "line 2, column 1: a no-break space follows"],
    ["```yaml\na: 1\n```", "Markdown fence"],
    ["until: !done", "start of a tag"],
    ["text: *bold*", "as an alias"],
    ["a: &a [*a]", "column 8: this alias refers to a value that contains it"],
    ["a: 1\n---\nb: 2", "line 3, column 1: a second document"],
  ])("%j: %s", (text, message) => {
    expect(() => parse(text)).toThrow(
      expect.objectContaining({ code: "invalid_request", message: expect.stringContaining(message) }),
    );
  });
});

describe("YAML gives JSON data", () => {
  test.each([
    [
      "a: .inf\nb: .nan\nc: 2030-01-31\nd: !!binary aGk=\ne: no",
      { a: ".inf", b: ".nan", c: "2030-01-31", d: "aGk=", e: "no" },
    ],
    ["%YAML 1.1\n---\nat: 2030-01-31", { at: "2030-01-31" }],
    ["200: a\n1.10: b\nnull: c\ntrue: d", { 200: "a", "1.10": "b", null: "c", true: "d" }],
    ["a: &base {x: 1, y: 2}\nb:\n  y: 3\n  <<: *base", { a: { x: 1, y: 2 }, b: { x: 1, y: 3 } }],
    ["text: |\r\n  one\r\n  two\r\n", { text: "one\ntwo\n" }],
    ["\ufeff---\n{type: llm, list: [a: 1]}\n---\n", { type: "llm", list: [{ a: 1 }] }],
    ["{type: llm}", { type: "llm" }],
    ["# nothing", null],
  ])("%j", (text, value) => expect(parse(text)).toEqual(value));

  test("awkward keys are ordinary", () => {
    expect(JSON.stringify(parse("__proto__: {a: 1}\nconstructor: 2"))).toBe('{"__proto__":{"a":1},"constructor":2}');
  });

  test("several documents come without the empty ones", () => {
    expect(parseYamlDocuments("---\na: 1\n---\n# none\n---\nb: 2\n---\n", { maxDepth: 9 })).toEqual([
      { a: 1 },
      { b: 2 },
    ]);
  });
});

describe("bounds", () => {
  test.each([
    ["json", '{"a": [{"b": "[[[\\"[[\\\\"}]}'],
    ["yaml", "a:\n  - b: c"],
    ["yaml", "- &a [[1]]\n- *a"],
    ["yaml", "- &a [1]\n- [*a]"],
  ])("depth is exact in %s %j", (format, text) => {
    expect(parse(text, format, 3)).toBeTruthy();
    expect(() => parse(text, format, 2)).toThrow("more than 2 deep");
  });

  test.each([
    ["json", "["],
    ["yaml", "["],
    ["yaml", "- "],
    ["yaml", "? "],
  ])("endless nesting in %s (%j) is refused", (format, opener) => {
    expect(() => parse(opener.repeat(100_000), format)).toThrow("limits.json_depth");
  });

  test("aliases cannot multiply a text", () => {
    const levels = Array.from({ length: 40 }, (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}]`);
    expect(() => parse(["a0: &a0 x", ...levels].join("\n"))).toThrow("its aliases repeat more than");
  });

  test("a map of many keys is read, and YAML past the bound on items is refused", () => {
    const keys = (count) => Array.from({ length: count }, (_, index) => `k${index}: 1\n`).join("");
    expect(Object.keys(parse(keys(mostYamlItems)))).toHaveLength(mostYamlItems);
    expect(() => parse(keys(mostYamlItems + 1))).toThrow("send it as JSON");
  });
});

describe("properties", () => {
  const damaged = (source) =>
    fc
      .tuple(source, fc.nat(), fc.nat(2), fc.constantFrom("", ..."{}[]\",:\\-0e.\n\t &*!|>#?'"))
      .map(([text, at, cut, insert]) => {
        const offset = at % (text.length + 1);
        return text.slice(0, offset) + insert + text.slice(offset + cut);
      });

  test("the scanner refuses exactly what JSON.parse refuses or reads as infinite", () => {
    const finite = (_, value) => expect(typeof value !== "number" || Number.isFinite(value)).toBe(true);
    const agrees = (text) => {
      if (scanJson(text)) expect(() => JSON.parse(text, finite)).toThrow();
      else JSON.parse(text, finite);
    };
    fc.assert(fc.property(damaged(fc.json()), agrees), tries(2000));
  });

  test("any value comes back from YAML, with LF or CRLF", () => {
    const returns = (value, newline) => {
      expect(JSON.stringify(parse(dump(value).replaceAll("\n", newline), "yaml"))).toBe(JSON.stringify(value));
    };
    fc.assert(fc.property(fc.jsonValue(), fc.constantFrom("\n", "\r\n"), returns), tries(300));
  });

  test("damaged YAML gives data or an error with a place", () => {
    const isHandled = (text) => {
      try {
        return parse(text, "yaml") !== undefined;
      } catch (error) {
        return /^Invalid YAML at line \d+, column \d+: /.test(error.message);
      }
    };
    fc.assert(fc.property(damaged(fc.jsonValue().map((value) => dump(value))), isHandled), tries(1000));
  });
});

describe("locate", () => {
  const json = '\ufeff{\r\n  "steps": [\r\n    1,\r\n    {"a/b": 2}\r\n  ],\r\n  "z": {"steps": 1}\r\n}';
  const yaml = "# note\nsteps:\n  - 1\n  - x: 1\n    a/b: 2\n";

  test.each([
    [json, "", 1, 1],
    [json, "/steps/1/a~1b", 4, 6],
    [json, "/steps/1/missing/deeper", 4, 5],
    [json, "/steps/7", 2, 3],
    [yaml, "/missing", 2, 1],
    [yaml, "/steps/1/a~1b", 5, 5],
    [yaml, "/steps/1/missing", 4, 5],
    ["a: [", "/a", 1, 1],
  ])("finds a pointer or its nearest ancestor (%#)", (text, pointer, line, column) => {
    expect(locate(text, pointer)).toEqual({ line, column });
  });
});
