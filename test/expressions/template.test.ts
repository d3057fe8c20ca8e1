import { describe, expect, test } from "vitest";
import { compileData, compileText, literalPrefix } from "../../src/chains/expressions/template.js";
import { bindingsOf, compile, untyped } from "./render.js";

const bindings = bindingsOf({ name: "Zoë", n: 2, list: [1, "a"], half: "\ud800" });

describe("text", () => {
  test.each([
    ["Hi {{name}}, {{.name}} and {{ .name }}", "Hi Zoë, Zoë and Zoë"],
    ["{{n}}", "2"],
    ["{{list}} {{null}}", '[1,"a"] null'],
    ["{a} }} {", "{a} }} {"],
    ['{"n": {{n}}}', '{"n": 2}'],
    ["{{ '{{' }}name{{ '}}' }}", "{{name}}"],
    ["{{ {'a': {'b': 1}} }}{{{'a':{'b':1}}}}", '{"a":{"b":1}}{"a":{"b":1}}'],
    [`{{ 'it\\'s }}' + """ "}}" """ }}`, `it's }} "}}" `],
    ["{{ n // it's a comment\n + 1 }}", "3"],
  ])("%s", (source, expected) => {
    const template = compileText(source, "/prompt", untyped);
    expect(template.faults).toEqual([]);
    expect(template.render(bindings)).toBe(expected);
  });

  test("only inserted values are encoded", () => {
    const render = (source) => compileText(source, "/url", untyped, encodeURIComponent).render(bindings);
    expect(render("/a b/{{name}}?q={{list}}")).toBe("/a b/Zo%C3%AB?q=%5B1%2C%22a%22%5D");
    expect(() => render("{{half}}")).toThrow(expect.objectContaining({ code: "expression_failed" }));
  });

  test("every fault is reported with its line and column", () => {
    const { faults } = compileText("{{ 1 + }}\nand {{ f() }} {{ open", "/prompt", untyped);
    expect(faults.map(({ message }) => /line \d+, column \d+/.exec(message)[0])).toEqual([
      "line 1, column 7",
      "line 2, column 8",
      "line 2, column 15",
    ]);
  });

  test("the literal prefix ends at the first placeholder", () => {
    expect(["https://a/{{x}}/{{y}}", "{a}"].map(literalPrefix)).toEqual(["https://a/", "{a}"]);
  });
});

describe("data", () => {
  test("a lone placeholder keeps its type, at any depth, and keys are plain text", () => {
    const data = JSON.parse('{"__proto__": ["{{n}}", " {{n}}", 1], "{{n}}": {"a": "{{list}}"}}');
    const result = compileData(data, "", untyped).render(bindings);
    expect(JSON.stringify(result)).toBe('{"__proto__":[2," 2",1],"{{n}}":{"a":[1,"a"]}}');
  });

  test("reads and faults point at their string", () => {
    const template = compileData({ "a/b": ["{{n}}{{n}}", "{{ ) }}"], day: "{{today()}}" }, "/with", untyped);
    expect(template).toMatchObject({
      reads: [{ path: ["n"], pointer: "/with/a~1b/0", tested: 0 }],
      faults: [{ path: "/with/a~1b/1" }],
      usesClock: true,
    });
    expect(compile("n").usesClock).toBe(false);
  });
});

describe("reads, each with how much of it was tested for", () => {
  test.each([
    ['steps.a["b"].c', "steps.a.b.c:0"],
    ["a.b[0].c + d[e]", "a.b:0 d:0 e:0"],
    ["xs.map(x, x.a + y) + x", "xs:0 y:0 x:0"],
    ["has(a.b) ? a.b.c + a.d : a.e", "a.b:2 a.b.c:2 a.d:1 a.e:0"],
    ["has(a) && has(b) && a.c > b", "a:1 b:1 a.c:1"],
    ["!has(a) || a.b", "a:1 a.b:1"],
    ["!has(a) ? a.b : a.c", "a:1 a.b:0 a.c:1"],
    ["has(a) || a.b", "a:1 a.b:0"],
    ["has(a) || has(b) ? a.c : 0", "a:1 b:1 a.c:0"],
    ["'b' in a ? a.b : 0", "a:0 a.b:2"],
    ["a.?b.orValue(c)", "a.b:2 c:0"],
    ["xs.all(a, has(a.b)) && a.b", "xs:0 a.b:0"],
    ["type(a) == string", "a:0"],
  ])("%s", (expression, expected) => {
    expect(
      compile(expression)
        .reads.map(({ path, tested }) => `${path.join(".")}:${tested}`)
        .join(" "),
    ).toBe(expected);
  });
});

describe("the schema of a result", () => {
  const [integer, string] = [{ type: "integer" }, { type: "string" }];
  const schemas = {
    n: integer,
    rows: { type: "array", items: { type: "object", properties: { id: integer } } },
    loose: { properties: { a: integer }, items: integer },
  };

  test.each([
    ["n + 1", integer],
    ["n / 1", { type: "number" }],
    ["n + unknown", { type: "number" }],
    ["unknown + 'a'", string],
    ["n > 1 ? 'a' : 'b'", string],
    ["n > 1 ? 'a' : 1", {}],
    ["rows.map(row, row.id)", { type: "array", items: integer }],
    ["rows[0].?id.orValue(0)", integer],
    ["rows[0].?id", {}],
    ["loose.a", {}],
    ["loose[0]", {}],
  ])("%s", (expression, expected) => {
    expect(compile(expression, schemas).schema).toEqual(expected);
  });

  test("an object lists its properties", () => {
    expect(compileData({ a: 1, b: "n: {{n}}" }, "", untyped).schema).toEqual({
      type: "object",
      properties: { a: integer, b: string },
      required: ["a", "b"],
    });
  });
});
